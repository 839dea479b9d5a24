import { InputError } from "../../base/errors.ts";
import { minBy, range } from "../../base/numbers.ts";
import type { Bitmap, Box } from "../../image/bitmap.ts";
import type { Traits } from "../description.ts";
import { type Layer, layerOf, pixelsIn, pixelsWhere, pointOf } from "../layer.ts";
import type { Points, RigFile } from "../parts/format.ts";
import { findAnatomy } from "./anatomy.ts";
import { faceAround, findEyes, findFace, findMarks, type Mark } from "./head.ts";
import { type Joints, type Part, partsOf, pixelsByName, type View } from "./parts.ts";
import type { PartMap, PartName, Plan } from "../parts/names.ts";
import { lineCosts } from "./seams.ts";
import { depthsOf } from "./shape.ts";

/** What the puppet knows of a body. In a side view it faces right. Positions are sprite pixels. */
export interface Rig {
  readonly skin: Layer;
  readonly plan: Plan;
  readonly view: View;
  /** Each after its parent. There is always a trunk; a blob has no head besides. */
  readonly parts: readonly Part[];
  /** What the finder was unsure of, each with the correction that settles it. */
  readonly doubts: readonly string[];
  readonly sideView: boolean;
  /** The patch that only ever moves as a whole. */
  readonly face: Box;
  /** Those of its parts that are legs, from the left. A robe may show none. */
  readonly legs: readonly Part[];
  readonly traits: Traits;
  readonly wings: readonly Part[];
  /** The first row below the trunk. */
  readonly hipRow: number;
  /** What the drawing loses if a row or a column is dropped or repeated, as in a squash. */
  readonly rowCosts: readonly number[];
  readonly columnCosts: readonly number[];
  /** The smallest movement that reads at this size, in whole pixels. */
  readonly unit: number;
}

/** How a sprite is seen, and what the user says of its body. */
export interface RigOptions {
  readonly sideView?: boolean;
  /** More exact than `sideView`, and used in its place. */
  readonly view?: View;
  /** The sprite was flipped to face right, so the correction has to be flipped too. */
  readonly mirrored?: boolean;
  readonly correction?: Correction;
}

/** A body in parts, as the finder or the user names them. What is absent is worked out. */
export interface Anatomy {
  readonly names: PartMap;
  readonly view: View;
  readonly plan?: Plan;
  readonly joints?: Joints;
  readonly face?: Box;
  readonly doubts?: readonly string[];
  readonly traits?: Traits;
}

/** The part of a rig with this name, if it has one. */
export function partOf({ parts }: Rig, name: PartName): Part | undefined {
  return parts.find((part) => part.name === name);
}

/** The name of the part that each pixel of a rig belongs to. */
export function partMapOf({ skin, parts }: Rig): PartMap {
  const names = Array<PartName | undefined>(skin.colors.length).fill(undefined);
  for (const { name, pixels } of parts) for (const i of pixels) names[i] = name;
  return names;
}

/** The plan that a set of parts suggests. */
function planOf(names: readonly PartName[]): Plan {
  const has = (ending: string): boolean => names.some((name) => name.endsWith(ending));
  if (has("wing")) return "flier";
  if (has("foreleg")) return "quadruped";
  return has("leg") ? "biped" : has("head") ? "robed" : "blob";
}

/** The face above the row `floor`: around the eyes, or else the most detailed patch. */
function faceOf(skin: Layer, marks: readonly Mark[], floor: number, sideView: boolean): Box {
  const eyes = findEyes(skin, marks, floor, sideView);
  return eyes ? faceAround(skin, marks, eyes, floor) : findFace(skin, floor);
}

/** The largest disc that fits in the rear of the body, and all above it. */
function shellOf(skin: Layer): Box {
  const depths = depthsOf(skin),
    middle = minBy(pixelsWhere(skin, (x) => x <= skin.width / 2), (i) => -depths[i]);
  const { x, y } = pointOf(skin, middle), radius = Math.ceil(depths[middle]) + 1;
  return { x: x - radius, y: 0, width: 2 * radius + 1, height: y + radius };
}

/** The whole rig of a trimmed sprite whose parts are named. In a side view it faces right. */
export function buildRig(sprite: Bitmap, anatomy: Anatomy): Rig {
  const skin = layerOf(sprite);
  return assemble(skin, findMarks(skin), anatomy);
}

function assemble(skin: Layer, marks: readonly Mark[], anatomy: Anatomy): Rig {
  const { view, joints, doubts = [], traits = {} } = anatomy, sideView = view === "side";
  const named = new Set(pixelsByName(skin, anatomy.names).keys());
  // Everything hangs from the trunk, so without one the head, or else the first part, is it.
  const root = named.has("trunk") ? "trunk" : [...named][0];
  const names = anatomy.names.map((name) => name === root ? "trunk" : name);
  const parts = partsOf(skin, names, view, joints);
  const plan = anatomy.plan ?? planOf(parts.map(({ name }) => name));
  const partsCalled = (kind: string): Part[] =>
    parts.filter(({ name }) => name.endsWith(kind)).sort((a, b) => a.joint.x - b.joint.x);
  const legs = partsCalled("leg");
  const hipRow = Math.min(skin.height, ...legs.map(({ pixels }) => pixels[0] / skin.width | 0));
  const face = anatomy.face ?? faceOf(skin, marks, Math.max(1, hipRow), sideView);
  const shell = traits.shelled ? shellOf(skin) : undefined;
  return {
    skin,
    plan,
    view,
    parts,
    doubts,
    sideView,
    face,
    legs,
    traits,
    wings: partsCalled("wing"),
    hipRow,
    rowCosts: lineCosts(skin, "rows", { face, marks, shell }),
    columnCosts: lineCosts(skin, "columns", { face, marks, shell }),
    unit: Math.max(1, Math.round(skin.height / 36)),
  };
}

/** Finds the rig of a trimmed sprite that faces right, or the viewer, or away. */
export function findRig(sprite: Bitmap, options: RigOptions = {}): Rig {
  const { sideView = true, mirrored = false, correction = {} } = options;
  const skin = layerOf(sprite), given = readCorrection(correction, skin, mirrored);
  const marks = findMarks(skin), view = options.view ?? (sideView ? "side" : "front");
  return assemble(skin, marks, findAnatomy(skin, marks, view, given));
}

/** The recipe's `rig`, in pixels of the trimmed sprite as the user sees it. */
export interface Correction extends Partial<Pick<RigFile, "plan" | "joints">> {
  readonly legs?: number;
  readonly hip?: number;
  readonly leg_boxes?: number[];
  readonly face?: number[];
  readonly wings?: number[];
  readonly points?: Points;
  readonly parts?: RigFile;
  /** What the description and the action say. */
  readonly traits?: Traits;
}

/** A checked correction, in pixels of the sprite that faces right. What is absent is found. */
export interface RigOverrides {
  readonly legs?: number;
  readonly hip?: number;
  readonly legBoxes?: readonly Box[];
  readonly plan?: Plan;
  readonly face?: Box;
  readonly wings?: readonly Box[];
  readonly traits: Traits;
}

/** Checks a correction against the sprite, and flips it if the sprite was flipped. */
function readCorrection(correction: Correction, skin: Layer, mirrored: boolean): RigOverrides {
  const { legs, hip, plan, traits = {} } = correction;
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
  return { legs, hip, plan, traits, legBoxes, face: boxesOf("face")?.[0], wings: boxesOf("wings") };
}
