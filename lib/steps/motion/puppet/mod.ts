import { z } from "zod";
import { choice, list, whole } from "../../../base/options/fields.ts";
import {
  jointsField,
  PLANS,
  POINT_NAMES,
  pointsField,
  type RigFile,
  type Sprite,
} from "../../sprite/mod.ts";
import { placeSprite, startStep } from "../../start/mod.ts";
import { only, type Parsed } from "../../step.ts";
import { givenKeyframes, GUIDE } from "../guide_option.ts";
import { COMMON, type Source } from "../source.ts";

/** Boxes of four numbers each, nested or in one list. The word "none" is no box. */
function boxes(least: number, most: number): z.ZodType<number[], Boxes> {
  const error = least
    ? "must be x,y,width,height, such as 4,2,8,6"
    : `must be none, or x,y,width,height for each of up to ${most} boxes`;
  const schema = list(whole(0, 4096)).refine(
    (all) =>
      all.length % 4 === 0 && all.length >= 4 * least && all.length <= 4 * most &&
      all.every((n, i) => i % 4 < 2 || n > 0),
    error,
  );
  const read = (value: unknown): unknown =>
    Array.isArray(value) ? value.flat() : /^\s*none\s*$/i.test(String(value)) ? [] : value;
  return z.preprocess<string, typeof schema, Boxes>(read as () => string, schema);
}

type Boxes = string | readonly (number | readonly number[])[];

/** Corrections to the puppet's rig, in pixels from the top left of the trimmed sprite. */
const rigSchema = z.strictObject({
  points: pointsField.optional().describe(
    `Points that give a figure's parts, such as neck:12,9 hips:12,20: ${POINT_NAMES.join(", ")}`,
  ),
  legs: whole(0, 4).refine((n) => n % 2 === 0, "must be 0, 2 or 4").optional()
    .describe("Number of legs: 0, 2 or 4"),
  hip: whole(1, 4096).optional().describe("First row of the legs, counted from 0 at the top"),
  leg_boxes: boxes(0, 6).optional().describe("x,y,width,height of each leg, from hip to sole"),
  face: boxes(1, 1).optional().describe("x,y,width,height of the patch that is never distorted"),
  wings: boxes(0, 4).optional().describe("x,y,width,height of each wing, or none"),
  plan: choice(...PLANS).optional().describe(`The kind of body: ${PLANS.join(", ")}`),
  joints: jointsField.optional().describe("The point that a part turns about, such as head:12,9"),
}, "must be a set of KEY=VALUE settings");

const own = {
  rig: rigSchema.optional()
    .meta({ value: "key=value", description: "A correction to the body that the puppet finds" }),
};
const reads = {
  ...GUIDE,
  ...only(startStep.options, "margin"),
  ...only(COMMON, "action", "description", "view", "mode", "seed", "best_of"),
};

/** The options that the puppet reads. */
export type PuppetOptions = Parsed<typeof own & typeof reads>;

/** All that the user says of a body: the recipe's `rig`, and the sprite's own parts. */
export type Said = NonNullable<PuppetOptions["rig"]> & { readonly parts?: RigFile };

/** Options whose `rig` holds the sprite's own parts too. */
export function withParts<T extends { rig?: Said }>(options: T, { parts }: Sprite): T {
  return parts ? { ...options, rig: { ...options.rig, parts } } : options;
}

/** Motion from the built-in puppet, which needs no server. */
export const puppet: Source<typeof own, typeof reads> = {
  label: "the built-in puppet",
  kind: "drawn",
  redraw: false,
  options: own,
  reads,
  async check({ action = "", guide }) {
    if (!await givenKeyframes(guide)) {
      (await import("../../../puppet/sentence.ts")).readSentence(action);
    }
  },
  async make({ start }, given) {
    const { checkGuided, puppetClip, puppetMargin } = await import("./perform.ts");
    const options = {
      ...withParts(given, start.sprite),
      keyframes: await givenKeyframes(given.guide),
    };
    if (options.guide) checkGuided(start.sprite.image, options);
    const margin = options.margin ?? puppetMargin(start.sprite.image, start.canvas, options);
    return puppetClip(placeSprite(start, margin, start.image.width), options);
  },
};
