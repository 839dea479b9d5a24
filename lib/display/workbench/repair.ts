// The workbench's repairs. Each is applied as an edit of the session, so undo and saving cover it.
//
//   GET  repair?run=…   Choices of the last edit, or null if that is no repair
//   POST repair?run=…   takes a RepairRequest, and gives its cost or null.

import { z } from "zod";
import { applyRepair, lastRepair, planRepair, type RepairPlan } from "../../apps/repair/repair.ts";
import { parseOptions } from "../../base/options/parse.ts";
import type { RunOptions } from "../../comfy/server.ts";
import { withoutLastEdit } from "../../document/edit.ts";
import { decodeDataUrl } from "../../image/data_url.ts";
import { type ViewerData, viewerData } from "../viewer/data.ts";
import { pictureField } from "./drafts.ts";
import { type Quote, quoteRepair } from "./offer.ts";
import type { Session } from "./session.ts";

const requestSchema = z.strictObject({
  /** Only say what it would cost. */
  quote: z.boolean().optional(),

  frame: z.int().optional(),
  mask: pictureField.optional(),
  candidates: z.number().optional(),
  denoise: z.number().optional(),
  seed: z.number().optional(),
  choose: z.int().optional(),
});

/** What the page asks for. */
export type RepairRequest = z.input<typeof requestSchema>;

/** The candidates of a repair, each in its animation. */
export interface Choices {
  readonly frame: number;
  readonly chosen: number;
  readonly candidates: readonly { animation: ViewerData; score: number; changed: number }[];
}

/** The candidates of the run's last edit. */
export async function repairChoices({ run }: Session): Promise<Choices | null> {
  const last = lastRepair(run);
  if (!last) return null;
  const { frame, candidates } = await applyRepair(await withoutLastEdit(run), last);
  const cards = candidates
    .map(async ({ animation, changed }) => ({
      animation: await viewerData(animation),
      score: animation.score.score,
      changed,
    }));
  return { frame, chosen: last.chosen, candidates: await Promise.all(cards) };
}

/** Quotes a repair, or starts it as the session's job. A choice among candidates applies at once. */
export async function answerRepair(session: Session, body: unknown): Promise<Quote | null> {
  const { quote, mask, ...options } = parseOptions(requestSchema, body);
  const { run } = session, marked = mask === undefined ? undefined : await decodeDataUrl(mask);
  const plan = (): Promise<RepairPlan> => planRepair(run, { ...options, mask: marked });
  if (quote) return await quoteRepair((await plan()).jobs, session.server);
  const work = async (call: RunOptions): Promise<void> => {
    const apply = await (await plan()).draw(call);
    call.signal?.throwIfAborted();
    await session.rework(async (run) => (await apply(run)).animation);
  };
  if (options.frame !== undefined) session.startJob(`Repair of frame ${options.frame}`, work);
  else await work({});
  return null;
}
