// The page's side of the protocol. Addresses are relative, because the page's own holds the token.

import type { Layers } from "../../../lib/display/viewer/data.ts";
import type { Drafts } from "../../../lib/display/workbench/drafts.ts";
import type { Quote } from "../../../lib/display/workbench/offer.ts";
import type {
  Action,
  Filmstrip,
  Gallery,
  GuideDraft,
  RigDraft,
  RunState,
  SheetData,
  TakeCard,
} from "../../../lib/display/workbench/protocol.ts";
import type { Choices, RepairRequest } from "../../../lib/display/workbench/repair.ts";
import type { Keyframes } from "../../../lib/puppet/keyframes/format.ts";

/** The server answered, and said no. Its message is for the user. */
export class Refusal extends Error {}

/** What each address gives. */
export interface Resources {
  runs: Gallery;
  state: RunState;
  filmstrip: Filmstrip | null;
  sheet: SheetData | null;
  layers: Layers | null;
  takes: TakeCard[];
  repair: Choices | null;
}

export function addressOf(
  name: keyof Resources | "events" | "guide" | "rig",
  run?: string,
): string {
  return run === undefined ? name : `${name}?${new URLSearchParams({ run })}`;
}

export async function get<K extends keyof Resources>(name: K, run?: string): Promise<Resources[K]> {
  return await answerOf(await fetch(addressOf(name, run)));
}

export function post(run: string, action: Action): Promise<RunState> {
  return send(addressOf("state", run), action);
}

/** The puppet acting some keyframes, or else those that the run has. */
export function postGuide(run: string, guide?: Keyframes): Promise<GuideDraft> {
  return send(addressOf("guide", run), { guide });
}

/** The puppet with an edited rig and another action, or else with those that the run has. */
export function postRig(run: string, edit: Drafts["rig"] = {}, action?: string): Promise<RigDraft> {
  return send(addressOf("rig", run), { ...edit, action });
}

async function send<T>(address: string, body: unknown): Promise<T> {
  const response = await fetch(address, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  return await answerOf(response);
}

export async function postRepair(
  run: string,
  request: RepairRequest,
): Promise<Quote | null> {
  const body = JSON.stringify(request);
  return await answerOf(await fetch(addressOf("repair", run), { method: "POST", body }));
}

export const GONE = "The workbench's server is gone. Run the cell or the open command again.";

/** Words for a request that failed. */
export function wordsOf(error: unknown): string {
  return error instanceof Refusal ? error.message : GONE;
}

async function answerOf<T>(response: Response): Promise<T> {
  const body = await response.json();
  if (!response.ok) throw new Refusal(body.error);
  return body;
}
