import { range } from "../../../../../base/numbers.ts";
import { only, runsOf, widthOf } from "../../layer.ts";
import type { Action } from "../../pose.ts";
import { type Cel, fitted, grown, merged, moved, showing, trim } from "../../render/cel.ts";
import { restCel } from "../../render/deform.ts";
import { mend, remap } from "../../render/warp.ts";
import type { Rig } from "../../rig/mod.ts";

const BEATS = 8;

/** The share of a robed figure's height, from the floor, that hangs loose. */
const SKIRT = 0.36;

/** The figure without what it holds, with the rows of its skirt slid and its top sunk by `dip`. */
function swayed(
  rig: Rig,
  body: Cel,
  slide: (low: number, edge: -1 | 1) => number,
  dip: number,
): Cel {
  const { width, height } = body, { face } = rig;
  const waist = Math.min(
    height - 2,
    Math.max(face.y + face.height, Math.round(height * (1 - SKIRT))),
  );
  const cloths = range(0, height).map((y) =>
    runsOf(body, y).sort((a, b) => widthOf(b) - widthOf(a))[0]
  );
  return remap(body, grown(body, 4 * rig.unit), (x, v) => {
    const y = v < waist + dip ? v - dip : v, cloth = cloths[y];
    if (!cloth) return -1;
    const low = Math.max(0, (y - waist + 1) / (height - waist));
    const [left, right] = ([-1, 1] as const).map((edge) => Math.round(slide(low, edge)));
    const from = cloth.left + left, to = cloth.right + right;
    if (x >= from && x <= to) {
      return y * width + cloth.left +
        Math.round((x - from) * (widthOf(cloth) - 1) / Math.max(1, to - from));
    }
    return x < 0 || x >= width || x >= cloth.left && x <= cloth.right ? -1 : y * width + x;
  });
}

/**
 * A glide on a hem that never leaves the floor. `drag` streams the hem behind, or ahead if it is
 * negative, and each drawing shows for `hold` frames. A staff swings as one piece.
 */
export function gliding(drag: number, hold: number): Action["beats"] {
  return (rig, { room, manner: { size } }) => {
    const rest = restCel(rig), reach = Math.max(1.3, rig.skin.height * 0.04) * size;
    const pixelsOf = (test: (name: string) => boolean): Set<number> =>
      new Set(rig.parts.filter(({ name }) => test(name)).flatMap(({ pixels }) => pixels));
    const held = pixelsOf((name) => name.endsWith("held")),
      shadow = pixelsOf((name) => name === "shadow");
    const body = only(rest, (i) => !held.has(i) && !shadow.has(i));
    return range(0, BEATS).map((beat) => {
      const phase = beat / BEATS * 2 * Math.PI, dip = beat % 4 < 2 ? 0 : Math.ceil(rig.unit / 2);
      // In profile each hidden step kicks the front of the hem out, and the back follows late.
      const slide = (low: number, edge: -1 | 1): number =>
        reach * low *
        (rig.sideView
          ? Math.sin(phase - low - (edge < 0 ? 1.2 : 0)) * 0.9 - drag * (edge * drag < 0 ? 1 : 0.4)
          : Math.sin(phase - low + edge * 0.4) + edge * Math.abs(drag) * 0.3);
      const cel = fitted(room, (strength) => {
        const robe = swayed(rig, body, (low, edge) => strength * slide(low, edge), dip);
        // A staff that stands on the floor cannot sink with its bearer.
        const prop = trim(only(rest, (i) => held.has(i)));
        const sunk = moved(prop, 0, -Math.min(dip, rest.height - prop.y - prop.height));
        const figure = mend(merged([robe, ...held.size ? [sunk] : []]), rig.skin);
        return trim(merged([only(rest, (i) => shadow.has(i)), figure]));
      });
      return { ...showing(hold, cel), event: beat % 4 === 2 ? "step" : undefined };
    });
  };
}
