// Checks a pose for what a player would see as broken.

import { sum } from "../../base/numbers.ts";
import type { Rig } from "../autorig/mod.ts";
import type { Part } from "../autorig/parts.ts";
import { colorAt, type Layer, pixelsIn, regionsWhere } from "../layer.ts";
import type { Cel } from "./cel.ts";
import { trunkAndHead } from "./pieces.ts";
import { kept } from "./placing.ts";

/** The least shares of the sprite's area and of its face's pixels that a pose keeps. */
const AREA = 0.75, FACE = 0.7;

const areaOf = ({ colors }: Layer): number => colors.reduce((n, color) => n + Number(color > 0), 0);

/** What a pose should show. */
interface Expected {
  /** The share of the sprite's area, without the parts that have fallen or may be foreshortened. */
  readonly share: number;
  readonly hidden: readonly Part[];
  /** The drawing that has the face, moved to where the sprite has that. */
  readonly head?: Cel;
}

/** What is wrong with a pose, in a few words. */
export function tearIn(rig: Rig, pose: Cel, { share, hidden, head }: Expected): string | undefined {
  const { skin, face } = rig, piecesOf = (layer: Layer): number => regionsWhere(layer).length;
  if (piecesOf(pose) > kept(rig, ["pieces"], () => piecesOf(skin))) return "a part came off";
  const area = areaOf(skin) - sum(hidden.map(({ pixels }) => pixels.length));
  if (areaOf(pose) < AREA * share * area) return "much of the body was lost";
  if (!head) return;
  const features = kept(rig, ["face"], () => pixelsIn(trunkAndHead(rig), face));
  const isThere = (i: number): boolean =>
    colorAt(head, i % skin.width - head.x, (i / skin.width | 0) - head.y) === skin.colors[i];
  if (features.filter(isThere).length < FACE * features.length) return "the face broke";
}
