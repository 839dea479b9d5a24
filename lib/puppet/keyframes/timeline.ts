// What keys say of the frames between them. The workbench's page runs this too.

import type { FrameEvent } from "../../image/reel.ts";
import type { Key, Keyframes, View } from "./format.ts";

/** With its lead-in, the longest motion still fits the 81 frames that Wan was trained on. */
export const LONGEST = 76;

/** A body's pose on one frame. A joint without an angle is straight. */
export interface Stance {
  readonly root: readonly [forward: number, up: number];
  readonly angles: Readonly<Record<string, number>>;
  readonly squash?: number;
  /** How far what it held has fallen, from 0 to 1. */
  readonly dropped?: number;
  readonly stroke?: Stroke;
}

/** One moment of a wing beat. */
export interface Stroke {
  /** From 1, the top of the beat, to -1, the bottom. */
  readonly lift: number;
  /** How far the tip trails, in radians; positive is above the rest of the wing. */
  readonly trail: number;
  /** The share of its length that shows: a wing folds on its way up. */
  readonly spread: number;
  /** How fully it beats: 1 is usual. */
  readonly strength: number;
}

type Timing = Pick<Keyframes, "length" | "loop">;

const EASINGS: Record<NonNullable<Key["ease"]>, (t: number) => number> = {
  "linear": (t) => t,
  "in": (t) => t * t,
  "out": (t) => t * (2 - t),
  "in-out": (t) => t * t * (3 - 2 * t),
  "step": () => 0,
};

/** The pose on a frame from 0 to before the motion's length. */
export function stanceAt(keys: readonly Key[], timing: Timing, frame: number): Stance {
  const track = (read: (key: Key) => number | undefined): number =>
    valueAt(keys.filter((key) => read(key) !== undefined), read, timing, frame);
  const isDrawn = keys.some(({ drawn, at, hold = 0 }) =>
    drawn && frame >= at && frame <= at + hold
  );
  const joints = new Set(isDrawn ? [] : keys.flatMap(({ angles = {} }) => Object.keys(angles)));
  // Towards and from the drawn pose, a joint moves as if that were straight.
  const angleOf = ({ drawn, angles }: Key, joint: string): number | undefined =>
    drawn && !/aim|body/.test(joint) ? 0 : angles?.[joint];
  return {
    root: [track(({ root }) => root?.[0]), track(({ root }) => root?.[1])],
    ...keys.some(({ squash }) => squash) && { squash: track(({ squash }) => squash) },
    ...keys.some(({ dropped }) => dropped) && { dropped: track(({ dropped }) => dropped) },
    angles: Object.fromEntries(
      [...joints].map((joint) => [joint, track((key) => angleOf(key, joint))]),
    ),
  };
}

function valueAt(
  keys: readonly Key[],
  read: (key: Key) => number | undefined,
  { length, loop }: Timing,
  frame: number,
): number {
  if (!keys.length) return 0;
  const first = keys[0], last = keys.at(-1)!;
  const around = loop
    ? [{ ...last, at: last.at - length }, ...keys, { ...first, at: first.at + length }]
    : keys;
  const from = around.findLast(({ at }) => at <= frame), to = around.find(({ at }) => at > frame);
  if (!from || !to) return read(from ?? to!)!;
  const leaves = from.at + (from.hold ?? 0);
  const share = EASINGS[from.ease ?? "linear"](Math.max(0, frame - leaves) / (to.at - leaves));
  return read(from)! + (read(to)! - read(from)!) * share;
}

/** Keys with a stance on one frame. A key there keeps its timing, and a hold across it ends. */
export function withKey(keys: readonly Key[], at: number, { root, angles }: Stance): Key[] {
  const others = keys.filter((key) => key.at !== at).map((key) =>
    key.hold && key.at < at ? { ...key, hold: Math.min(key.hold, at - key.at - 1) } : key
  );
  const { drawn: _, ...timing } = keys.find((key) => key.at === at) ?? { at };
  const key: Key = {
    ...timing,
    at,
    root: [Math.round(root[0] * 100) / 100, Math.round(root[1] * 100) / 100],
    angles: Object.fromEntries(Object.entries(angles).map(([name, n]) => [name, Math.round(n)])),
  };
  return [...others, key].sort((a, b) => a.at - b.at);
}

/** The tempo at which a drawing for each frame plays at the 16 a second that keys count in. */
const FRAME_TEMPO = 1.6;

/** Keyframes with nothing but the sprite as it is drawn. */
export function blankGuide(view: View): Keyframes {
  const views = { [view]: [{ at: 0, drawn: true }] };
  return { version: 1, length: 16, loop: true, tempo: FRAME_TEMPO, views };
}

/**
 * An action's keyframes as the start of one's own. Every frame is drawn, since keys will be taken
 * out, and the events go, since they belong to poses that will change.
 */
export function begunFrom({ stepped: _, ...motion }: Keyframes): Keyframes {
  const views = mapViews(motion, (keys) => keys.map(({ event: _, ...key }) => key));
  return { ...motion, tempo: FRAME_TEMPO, views };
}

/** A motion spread over another number of frames. Of keys that then meet, the first stays. */
export function withLength(motion: Keyframes, length: number): Keyframes {
  const end = Number(!motion.loop), scale = (length - end) / (motion.length - end);
  const place = (at: number): number => Math.min(length - 1, Math.round(at * scale));
  const views = mapViews(
    motion,
    (keys) =>
      keys.filter(({ at }, i) => !i || place(at) > place(keys[i - 1].at)).map((key, i, kept) => {
        const at = place(key.at), next = kept[i + 1] ? place(kept[i + 1].at) : length;
        return {
          ...key,
          at,
          ...key.hold && { hold: Math.min(place(key.at + key.hold), next - 1) - at },
        };
      }),
  );
  return { ...motion, length, views };
}

/** A motion's views, each with its keys changed. */
export function mapViews({ views }: Keyframes, change: (keys: Key[]) => Key[]): Keyframes["views"] {
  return Object.fromEntries(Object.entries(views).map(([view, keys]) => [view, change(keys)]));
}

/** The events of some keys, in a clip where the motion begins on the frame `first`. */
export function eventsOf(keys: readonly Key[], first = 0): FrameEvent[] {
  return keys.flatMap(({ at, event }) => event ? [{ frame: first + at, name: event }] : []);
}

/** A note on the further joints of a motion, which neither a skeleton nor the puppet has. */
export function unusedJoints({ joints = [] }: Keyframes): string[] {
  const names = joints.join(", ");
  return names ? [`A human skeleton has no ${names}, so those angles are not used.`] : [];
}

/** The text of a keyframe file, with one key to a line. */
export function keyframesText({ views, ...head }: Keyframes): string {
  const line = (value: unknown): string => JSON.stringify(value, null, 1).replace(/\n */g, " ");
  const fields = Object.entries(head).filter(([, value]) => value !== undefined)
    .map(([name, value]) => `  "${name}": ${line(value)},\n`);
  const lists = Object.entries(views).map(([view, keys]) =>
    `    "${view}": [\n${keys.map((key) => `      ${line(key)}`).join(",\n")}\n    ]`
  );
  return `{\n${fields.join("")}  "views": {\n${lists.join(",\n")}\n  }\n}\n`;
}
