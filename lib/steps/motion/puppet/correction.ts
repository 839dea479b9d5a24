import { InputError } from "../../../base/errors.ts";
import { range } from "../../../base/numbers.ts";
import type { Box } from "../../../image/bitmap.ts";
import type { PuppetOptions } from "./mod.ts";
import { colorAt, type Layer } from "./layer.ts";

/** The recipe's `rig`, in pixels of the trimmed sprite as the user sees it. */
export type Correction = NonNullable<PuppetOptions["rig"]>;

/** A checked correction, in pixels of the sprite that faces right. What is absent is found. */
export interface Given {
  readonly legs?: number;
  readonly hip?: number;
  readonly legBoxes?: readonly Box[];
  readonly face?: Box;
  readonly wings?: readonly Box[];
}

/** Checks a correction against the sprite, and flips it if the sprite was flipped. */
export function readCorrection(correction: Correction, skin: Layer, mirrored: boolean): Given {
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
      if (!range(y, y + height).some((v) => range(x, x + width).some((u) => colorAt(skin, u, v)))) {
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
