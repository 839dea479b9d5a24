// The workbench's repairs. Each is applied as an edit of the session, so undo and saving cover it.
//
//   GET  repair?run=…   Choices of the last edit, or null if that is no repair
//   POST repair?run=…   takes a RepairRequest, and gives its cost or null.

import { z } from "zod";
import { applyRepair, lastRepair, planRepair } from "../../apps/repair/repair.ts";
import { parseOptions } from "../../base/options/parse.ts";
import { count } from "../../base/phrases.ts";
import { comfyOf, type Job, type Server } from "../../comfy/server.ts";
import { withoutLastEdit } from "../../document/edit.ts";
import { FRAME_SECONDS } from "../../engine/plan.ts";
import { decodeDataUrl } from "../../image/data_url.ts";
import { type ViewerData, viewerData } from "../viewer/data.ts";
import type { Session } from "./session.ts";

const requestSchema = z.strictObject({
  /** Only say what it would cost. */
  quote: z.boolean().optional(),
  /** Stop the repair that is being drawn. */
  cancel: z.boolean().optional(),
  frame: z.int().optional(),
  /** A picture, never a path: the workbench opens no file outside the run. */
  mask: z.string().startsWith("data:").optional(),
  candidates: z.number().optional(),
  denoise: z.number().optional(),
  seed: z.number().optional(),
  choose: z.int().optional(),
});

/** What the page asks for. */
export type RepairRequest = z.input<typeof requestSchema>;

/** What a repair would cost, in a sentence, and whether it can be made. */
export interface Quote {
  readonly cost: string;
  readonly possible: boolean;
}

/** The candidates of a repair, each in its animation. */
export interface Choices {
  readonly frame: number;
  readonly chosen: number;
  readonly candidates: readonly { animation: ViewerData; score: number; changed: number }[];
}

/** Stops the repair that a session is drawing. */
const drawing = new WeakMap<Session, AbortController>();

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

/** Quotes a repair, makes it or stops it. */
export async function answerRepair(
  session: Session,
  body: unknown,
  server: Server | undefined,
  closing: AbortSignal,
): Promise<Quote | null> {
  const { quote, cancel, mask, ...options } = parseOptions(requestSchema, body);
  const stop = new AbortController();
  if (!quote) {
    drawing.get(session)?.abort();
    drawing.set(session, stop);
  }
  if (cancel) return null;
  const { jobs, draw } = await planRepair(session.run, {
    ...options,
    mask: mask === undefined ? undefined : await decodeDataUrl(mask),
  });
  if (quote) return await quoteOf(jobs, server);
  const signal = AbortSignal.any([stop.signal, closing]);
  const apply = await draw({ server, signal }).catch((error) => {
    if (!signal.aborted) throw error;
  });
  if (apply && !signal.aborted) await session.rework(async (run) => (await apply(run)).animation);
  return null;
}

async function quoteOf(jobs: readonly Job[], server?: Server): Promise<Quote> {
  const cached = await Promise.all(jobs.map((job) => server?.cache.get(job)));
  const due = cached.filter((files) => !files).length;
  if (!due) return { cost: "No job: these are drawn already.", possible: true };
  const possible = !!comfyOf({ server });
  const cost = possible
    ? `${count(due, "Krea job")}, about ${Math.ceil(due * FRAME_SECONDS)} s on an RTX 4090.`
    : "A repair needs a ComfyUI server. Open the workbench again with one.";
  return { cost, possible };
}
