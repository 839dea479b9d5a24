// Checks a pose for what a player would see as broken.

import { colorAt, type Layer, pixelsIn, regionsWhere } from "../layer.ts";
import type { Rig } from "../autorig/mod.ts";
import type { Cel } from "./cel.ts";
import { layerWith } from "./pieces.ts";
import { kept } from "./placing.ts";

/** The least shares of the sprite's area and of its face's pixels that a pose keeps. */
const AREA = 0.75, FACE = 0.7;

const areaOf = ({ colors }: Layer): number => colors.reduce((n, color) => n + Number(color > 0), 0);

/**
 * What is wrong with a pose, in a few words. `head` is the drawing that has the face, before the
 * limbs were put on it, if that is upright. The area is `expected` times the sprite's.
 */
export function tearIn(
  rig: Rig,
  pose: Cel,
  expected: number,
  head?: Cel,
  at = { x: 0, y: 0 },
): string | undefined {
  const { skin, face } = rig;
  const [pieces, area] = kept(
    rig,
    ["whole"],
    () => [regionsWhere(skin, () => true).length, areaOf(skin)],
  );
  if (regionsWhere(pose, () => true).length > pieces) return "a part came off";
  if (areaOf(pose) < AREA * expected * area) return "much of the body was lost";
  if (!head) return;
  const own = rig.parts.filter(({ name }) => name === "trunk" || name === "head");
  const features = pixelsIn(layerWith(rig, own), face);
  const there = features.filter((i) =>
    colorAt(head, i % skin.width + at.x - head.x, (i / skin.width | 0) + at.y - head.y) ===
      skin.colors[i]
  );
  if (there.length < FACE * features.length) return "the face broke";
}
