// The keyframe file: a motion as angles on named joints, which fits a body of any size.

import { z } from "zod";
import { readJson } from "../../base/files/read.ts";
import { choice, number, text, truth, whole } from "../../base/options/fields.ts";
import { parseOptions } from "../../base/options/parse.ts";
import { BONES, PUPPET_JOINTS } from "./body.ts";
import { LONGEST } from "./timeline.ts";

const keySchema = z.strictObject({
  /** The frame on which the pose is reached. */
  at: whole(0, LONGEST - 1),
  /** Further frames for which it stays. */
  hold: whole(0, LONGEST).optional(),
  /** How it moves on to the next key. `step` jumps there. */
  ease: choice("linear", "in", "out", "in-out", "step").optional(),
  event: text().optional(),
  /** In body heights: how far forward the hips are, and how high the lowest foot is. */
  root: z.tuple([number(-2, 2), number(-2, 2)], "must be [forward, up]").optional(),
  /** The share of its height that the puppet loses, and gains in width. Negative stretches. */
  squash: number(-0.9, 0.9).optional(),
  /** How far what the puppet held has fallen: 0 is in the hand, and 1 on the floor. */
  dropped: number(0, 1).optional(),
  /** What the puppet draws beside the body while the key holds, such as a smear. */
  effect: text().optional(),
  /** While the key holds, every joint is as the sprite is drawn. */
  drawn: truth().optional(),
  /** Degrees by joint. One that is left out moves on between the keys that name it. */
  angles: z.record(z.string(), number(-720, 720), "must be degrees by joint").optional(),
}, 'must be a key, such as {"at": 0, "angles": {"right_hip": 30}}');

const keysSchema = z.array(keySchema, "must be a list of keys").min(1, "must have a key");

/** What a keyframe file holds. */
export const keyframesSchema = z.strictObject({
  version: z.literal(1, "must be 1, the version of keyframes that this release reads"),
  name: text().optional(),
  body: choice("biped").optional(),
  /** Frames in the motion, at 16 a second. A loop goes from its last key back to its first. */
  length: whole(2, LONGEST),
  loop: truth().default(true),
  /** The puppet draws the keys alone, each until the next. A skeleton still moves between them. */
  stepped: truth().optional(),
  /** A hand of the puppet that holds something stays as drawn, whatever the keys say of its arm. */
  carrying: truth().optional(),
  /** The hand that keys with `aim` or `held` have the weapon in, if not the right. */
  hand: choice("right", "left").optional(),
  /** How fast the puppet's drawings play unless `fps` is set: 1 is 10 a second. */
  tempo: number(0.1, 10).optional(),
  /** Joints beside the body's own that the keys may name, such as a tail or a held thing. */
  joints: z.array(text(), "must be a list of names").optional(),
  views: z.strictObject({
    side: keysSchema.optional(),
    front: keysSchema.optional(),
    back: keysSchema.optional(),
  }, 'must hold keys by view, such as {"side": [{"at": 0}]}'),
}, "must be a set of keyframes").superRefine(({ views, length, joints = [] }, context) => {
  const refuse = (path: (string | number)[], message: string): void =>
    context.addIssue({ code: "custom", path: ["views", ...path], message, input: undefined });
  const known = [...Object.keys(BONES), ...PUPPET_JOINTS, ...joints];
  if (!Object.keys(views).length) refuse([], "must have side, front or back");
  for (const [view, keys] of Object.entries(views)) {
    keys.forEach(({ at, hold = 0, angles = {} }, i) => {
      const next = keys[i + 1];
      if (at + hold >= (next?.at ?? length)) {
        const limit = next ? `the next key, at ${next.at}` : `the length of ${length}`;
        refuse([view, i], `lasts until frame ${at + hold}, and must end before ${limit}`);
      }
      for (const name of Object.keys(angles).filter((name) => !known.includes(name))) {
        refuse(
          [view, i, "angles", name],
          `is no joint. Use one of ${known.join(", ")}, or list it under "joints"`,
        );
      }
    });
  }
});

/** A motion that fits any body. */
export type Keyframes = z.output<typeof keyframesSchema>;

/** One pose of a motion, and when it comes. */
export type Key = z.output<typeof keySchema>;

/** The side from which a sprite is seen, or for which keys were made. */
export type View = keyof Keyframes["views"];

/** Reads and checks a keyframe file. */
export async function readKeyframes(path: string): Promise<Keyframes> {
  return parseOptions(keyframesSchema, await readJson(path, "guide"), path);
}
