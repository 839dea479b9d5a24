// The page's side of the protocol. Addresses are relative, because the page's own holds the token.

import type { Layers } from "../../../lib/display/viewer/data.ts";
import type { Drafts } from "../../../lib/display/workbench/drafts.ts";
import type { Quote } from "../../../lib/display/workbench/offer.ts";
import type { Start } from "../../../lib/display/workbench/project_protocol.ts";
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
  start: Start;
  runs: Gallery;
  state: RunState;
  filmstrip: Filmstrip | null;
  sheet: SheetData | null;
  layers: Layers | null;
  takes: TakeCard[];
  repair: Choices | null;
}

export function addressOf(name: string, run?: string): string {
  return run === undefined ? name : `${name}?${new URLSearchParams({ run })}`;
}

/** Posts a file or some JSON, or without either gets. */
export async function request<T>(address: string, body?: object): Promise<T> {
  const response = await fetch(
    address,
    body && { method: "POST", body: body instanceof File ? body : JSON.stringify(body) },
  );
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

export function get<K extends keyof Resources>(name: K, run?: string): Promise<Resources[K]> {
  return request(addressOf(name, run));
}

/** What each address of a run takes, and what it gives. */
interface Posts {
  state: [Action, RunState];
  guide: [{ guide?: Keyframes }, GuideDraft];
  rig: [Drafts["rig"] & { action?: string }, RigDraft];
  repair: [RepairRequest, Quote | null];
}

export function post<K extends keyof Posts>(
  name: K,
  run: string,
  body: Posts[K][0],
): Promise<Posts[K][1]> {
  return request(addressOf(name, run), body);
}

/** Has the server keep a file, and gives its path there. */
export function upload(file: File): Promise<string> {
  return request(`upload?${new URLSearchParams({ name: file.name })}`, file);
}

export const GONE = "The workbench's server is gone. Run the cell or the open command again.";

/** Words for a request that failed. */
export function wordsOf(error: unknown): string {
  return error instanceof Refusal ? error.message : GONE;
}
