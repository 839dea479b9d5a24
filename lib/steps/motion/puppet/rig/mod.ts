import { InputError } from "../../../../base/errors.ts";
import { range } from "../../../../base/numbers.ts";
import type { Bitmap, Box } from "../../../../image/bitmap.ts";
import { type Layer, layerOf, pinholesOf, pixelsIn } from "../layer.ts";
import type { PuppetOptions } from "../mod.ts";
import { faceAround, findEyes, findFace, findMarks, partAtNeck } from "./head.ts";
import { correctLegs, findLegs, type Leg } from "./legs.ts";
import { bendCosts, lineCosts } from "./seams.ts";
import { findWings, type Wing, wingsIn } from "./wings.ts";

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
  /** Seam costs: what the drawing loses if a line is dropped or repeated, or a row is sheared. */
  readonly rowCosts: readonly number[];
  readonly bendCosts: readonly number[];
  readonly columnCosts: readonly number[];
  /** The smallest movement that reads at this size, in whole pixels. */
  readonly unit: number;
}

/** How a sprite is seen, and what the user says of its body. */
interface RigOptions {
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

/** The recipe's `rig`, in pixels of the trimmed sprite as the user sees it. */
export type Correction = NonNullable<PuppetOptions["rig"]>;

/** A checked correction, in pixels of the sprite that faces right. What is absent is found. */
export interface RigOverrides {
  readonly legs?: number;
  readonly hip?: number;
  readonly legBoxes?: readonly Box[];
  readonly face?: Box;
  readonly wings?: readonly Box[];
}

/** Checks a correction against the sprite, and flips it if the sprite was flipped. */
function readCorrection(correction: Correction, skin: Layer, mirrored: boolean): RigOverrides {
  const { legs, hip } = correction;
  const fix = `Count from 0 at the top left of the trimmed sprite, which is ` +
    `${skin.width}×${skin.height}.`;
  const boxesOf = (key: "leg_boxes" | "face" | "wings"): Box[] | undefined => {
    const numbers = correction[key];
    return numbers && range(0, numbers.length / 4).map((i) => {
      const [left, y, width, height] = numbers.slice(4 * i);
      const name = `rig.${key} ${[left, y, width, height]}`;
      if (left + width > skin.width || y + height > skin.height) {
        throw new InputError(`${name} reaches outside the sprite. ${fix}`);
      }
      const x = mirrored ? skin.width - left - width : left;
      if (!pixelsIn(skin, { x, y, width, height }).length) {
        throw new InputError(`${name} holds no pixel of the sprite. ${fix}`);
      }
      return { x, y, width, height };
    });
  };
  if (hip !== undefined && hip >= skin.height) {
    throw new InputError(`rig.hip ${hip} is below the sprite. ${fix}`);
  }
  if (hip !== undefined && legs === 0) {
    throw new InputError("rig.hip has no meaning with rig.legs 0. Leave one of them out.");
  }
  const legBoxes = boxesOf("leg_boxes");
  if (legBoxes && (legs !== undefined || hip !== undefined)) {
    throw new InputError("rig.leg_boxes places the legs. Leave out rig.legs and rig.hip.");
  }
  return { legs, hip, legBoxes, face: boxesOf("face")?.[0], wings: boxesOf("wings") };
}
