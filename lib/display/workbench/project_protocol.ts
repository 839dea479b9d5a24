// What the start page and a character's page say to the server. Files are named by their paths in
// the opened folder.
//
//   GET  start                  Start
//   POST upload?name=…          takes a file's bytes, keeps it under art/, and gives its path
//   POST inspect                takes an Inspection, and gives a Finding
//   POST create                 takes a Creation, and gives a CreationQuote; with `go`, it begins
//   GET  character?at=…         CharacterState; `at` is the character's folder
//   POST character?at=…         takes a CharacterAction, and gives the CharacterState
//   GET  work?at=…              Work

import type { Amendment } from "../../apps/batch/amend.ts";
import type { Kind, Said, Understood } from "../../apps/understand.ts";
import type { Progress } from "../../base/progress.ts";
import type { Control, GalleryCard } from "./protocol.ts";

/** A source of motion, and how to get it if it is not at hand. */
export interface MotionSource {
  readonly id: "puppet" | "wan" | "hosted";
  readonly label: string;
  readonly ready: boolean;
  readonly hint: string;
}

/** What there is to choose from. */
export interface Offer {
  readonly sources: readonly MotionSource[];
  /** Every named action, and whether the puppet acts it. */
  readonly actions: readonly { readonly name: string; readonly puppet: boolean }[];
  readonly views: readonly string[];
  readonly targets: readonly string[];
}

export interface Start extends Offer {
  readonly title: string;
  readonly characters: readonly { readonly name: string; readonly at: string }[];
}

export interface Inspection extends Said {
  readonly file: string;
}

/** `Understood`, with each picture as a `data:` URL. */
export interface Finding extends Omit<Understood, "pictures"> {
  readonly pictures: readonly string[];
}

export interface Creation extends Inspection {
  readonly kind: Kind;
  readonly name: string;
  readonly motion?: MotionSource["id"];
  /** Names of actions, or sentences. For a file of motion, the name of each animation in it. */
  readonly actions: readonly string[];
  readonly go?: boolean;
}

export interface CreationQuote {
  readonly cost: string;
  readonly at: string;
}

/** What a batch is doing. */
export interface Work {
  /** Grows when the character is to be fetched again. */
  readonly revision: number;
  readonly job?: Progress;
  readonly error?: string;
}

export interface ActionCard extends GalleryCard {
  /** Its name in the manifest, which all its directions share. */
  readonly action: string;
  /** What it does, if its motion is made from a sentence. */
  readonly sentence?: string;
  /** Whether another seed gives another take. */
  readonly hasTakes: boolean;
  /** Whether it has a rig that the manifest lacks. */
  readonly hasOwnRig: boolean;
}

export interface CharacterState extends Work, Offer {
  readonly name: string;
  /** Its manifest's path. */
  readonly manifest: string;
  readonly hasSprite: boolean;
  readonly directions: readonly string[];
  /** Its own cards, and then each variant's, by `group`. */
  readonly cards: readonly ActionCard[];
  readonly controls: readonly Control[];
  readonly variants: readonly string[];
  readonly held: readonly string[];
  readonly exported: readonly string[];
  readonly exportFolder: string;
  /** The cost of what waits to be made, if anything does. */
  readonly pending?: string;
  readonly canUndo: boolean;
  readonly notes: readonly string[];
}

/** The files that a character can be given. */
export const ROLES = [
  "sprite",
  "skin",
  "held",
  "closed_eyes",
  "open_mouth",
  "motion",
] as const;

export type CharacterAction =
  /** `null` unsets an option, or removes an action, a variant or a held thing. */
  | ({ readonly type: "amend" } & Amendment)
  /** A named action, or a sentence. */
  | { readonly type: "add"; readonly action: string }
  | { readonly type: "give"; readonly role: typeof ROLES[number]; readonly file: string }
  /** Its front and back. A character without directions needs both. */
  | { readonly type: "turn"; readonly south?: string; readonly north?: string }
  /** Another take of an action; have all actions use a run's rig. */
  | { readonly type: "remake" | "share-rig"; readonly run: string }
  | { readonly type: "generate" | "cancel" | "undo" | "dismiss" };
