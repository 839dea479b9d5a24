import type { Layer } from "../layer.ts";
import { faceAround, findEyes, findFace, type Mark, partAtNeck } from "./head.ts";
import { correctLegs, findLegs } from "./legs.ts";
import type { Anatomy, RigOverrides } from "./mod.ts";
import { LEGS, type PartName, type View } from "./parts.ts";
import { findWings, wingsIn } from "./wings.ts";
import { pixelsIn } from "../layer.ts";

/** Names the parts of a sprite. */
export function findAnatomy(
  skin: Layer,
  marks: readonly Mark[],
  view: View,
  given: RigOverrides,
): Anatomy {
  const sideView = view === "side",
    names = new Array<PartName | undefined>(skin.colors.length).fill(undefined);
  const legs = correctLegs(skin, findLegs(skin, sideView), given);
  const hipRow = Math.min(skin.height, ...legs.map((leg) => leg.hip.y)),
    floor = Math.max(1, hipRow);
  const eyes = given.face ?? findEyes(skin, marks, floor, sideView);
  const face = given.face ?? (eyes ? faceAround(skin, marks, eyes, floor) : findFace(skin, floor));
  const wings = given.wings ? wingsIn(skin, given.wings) : findWings(skin, sideView, eyes);
  if (legs.length) {
    for (const i of pixelsIn(skin, partAtNeck(skin, face, hipRow).head)) names[i] = "head";
  }
  legs.forEach(({ spans, hidden }, n) => {
    for (const { y, left, right } of hidden ? [] : spans) {
      names.fill(LEGS[n], y * skin.width + left, y * skin.width + right + 1);
    }
  });
  wings.forEach(({ pixels }, n) =>
    pixels.forEach((i) => names[i] = n < wings.length / 2 ? "right_wing" : "left_wing")
  );
  return { names, view, face, legs };
}
