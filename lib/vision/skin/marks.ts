// A small mark, such as a badge, stays whole. A found map would scatter it where cloth is redrawn.

import { sum } from "../../base/numbers.ts";
import { type Bitmap, packedPixels } from "../../image/bitmap.ts";
import { longerSide } from "../../image/geometry.ts";
import { regionsOf } from "../../image/mask.ts";
import { minus, plus, rounded, turned } from "../../image/points.ts";
import { besideSource, sourceWord, sourceX, sourceY } from "../../image/source_map.ts";
import { motionNear } from "./motion.ts";
import type { Repainting } from "./repaint.ts";

/** A repainted patch is a mark if it covers less than this share of the sprite. */
const SMALL = 0.06;

/** Gives a function that makes a found map move each mark of a repainting as one piece. */
export function markKeeper({ before, after }: Repainting): (map: Bitmap) => Bitmap {
  const { width, height } = before, [was, is] = [before, after].map(packedPixels);
  const area = was.filter(Boolean).length,
    changed = Uint8Array.from(was, (word, i) => +(!!word && word !== is[i]));
  // A new outfit changes many patches, and each of those has to bend with its limb.
  const marks = sum(changed) > 3 * SMALL * area
    ? []
    : regionsOf({ width, height, data: changed }).filter(({ pixels }) =>
      pixels.length < SMALL * area
    );
  return (found) => {
    const map = { ...found, data: found.data.slice() }, words = packedPixels(map);
    for (const mark of marks) {
      const middle = { x: mark.x + (mark.width - 1) / 2, y: mark.y + (mark.height - 1) / 2 },
        own = new Set(mark.pixels);
      const motion = motionNear(
        found,
        middle,
        longerSide(mark) / 2 + Math.max(2, Math.sqrt(area) / 10),
      );
      if (!motion) continue;
      const there = motion.move(middle);
      words.forEach((word, i) => {
        const at = { x: i % map.width, y: i / map.width | 0 };
        const { x, y } = rounded(plus(middle, turned(minus(at, there), -motion.angle)));
        if (x >= 0 && x < width && own.has(y * width + x)) words[i] = sourceWord(x, y);
        else if (word && own.has(sourceY(word) * width + sourceX(word))) {
          words[i] = was[y * width + x] && x >= 0 && x < width
            ? sourceWord(x, y)
            : besideSource(sourceWord(0, 0));
        }
      });
    }
    return map;
  };
}
