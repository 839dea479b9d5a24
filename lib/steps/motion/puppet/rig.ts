import type { Bitmap, Box } from "../../../image/bitmap.ts";
import { type Correction, readCorrection } from "./correction.ts";
import { correctLegs } from "./cut_legs.ts";
import { faceAround, findEyes, partAtNeck } from "./head.ts";
import { type Layer, layerOf } from "./layer.ts";
import { findLegs, type Leg } from "./legs.ts";
import { findMarks } from "./marks.ts";
import { pinholesOf } from "./pinholes.ts";
import { bendCosts, findFace, lineCosts } from "./seams.ts";
import { findWings, type Wing, wingsIn } from "./wings.ts";

export type { Wing };

/** What the puppet knows of a body. In a side view it faces right. Positions are sprite pixels. */
export interface Rig {
  readonly skin: Layer;
  readonly sideView: boolean;
  /** The artist left pinholes, which may be eyes, so none is ever filled. */
  readonly perforated: boolean;
  /** The patch that only ever moves as a whole. */
  readonly face: Box;
  /** From the top of the sprite to the neck. */
  readonly head: Box;
  /** From the neck to the hips. The same as `head` if nothing lies between them. */
  readonly trunk: Box;
  /** Rear to front; empty for a blob. */
  readonly legs: readonly Leg[];
  readonly wings: readonly Wing[];
  /** The first row below the trunk. */
  readonly hipRow: number;
  /** What the drawing loses if a line is dropped or repeated, or the body bends at a row. */
  readonly rowCosts: readonly number[];
  readonly bendCosts: readonly number[];
  readonly columnCosts: readonly number[];
  /** The smallest movement that reads at this size, in whole pixels. */
  readonly unit: number;
}

/** How a sprite is seen, and what the user says of its body. */
export interface RigOptions {
  readonly sideView?: boolean;
  /** The sprite was flipped to face right, so the correction has to be flipped too. */
  readonly mirrored?: boolean;
  readonly correction?: Correction;
}

/** Finds the rig of a trimmed sprite that faces right, or the viewer, or away. */
export function findRig(sprite: Bitmap, options: RigOptions = {}): Rig {
  const { sideView = true, mirrored = false, correction = {} } = options;
  const skin = layerOf(sprite), given = readCorrection(correction, skin, mirrored);
  const legs = correctLegs(skin, findLegs(skin, sideView), given);
  const hipRow = Math.min(skin.height, ...legs.map((leg) => leg.hip.y));
  const marks = findMarks(skin), floor = Math.max(1, hipRow);
  const eyes = given.face ?? findEyes(skin, marks, floor, sideView);
  const face = given.face ?? (eyes ? faceAround(skin, marks, eyes, floor) : findFace(skin, floor));
  const rowCosts = lineCosts(skin, face, "rows", marks);
  return {
    skin,
    sideView,
    perforated: pinholesOf(skin).length > 0,
    face,
    ...partAtNeck(skin, face, hipRow),
    legs,
    wings: given.wings ? wingsIn(skin, given.wings) : findWings(skin, sideView, eyes),
    hipRow,
    rowCosts,
    bendCosts: bendCosts(skin, rowCosts),
    columnCosts: lineCosts(skin, face, "columns", marks),
    unit: Math.max(1, Math.round(skin.height / 36)),
  };
}
