import { mean, range } from "../../../base/numbers.ts";
import { brightness, colorAt, type Layer, runsOf, widthOf } from "../../layer.ts";
import type { Beat, Scene } from "../../pose.ts";
import { type Cel, paintCel, showing } from "../../render/cel.ts";
import type { Rig } from "../../autorig/mod.ts";

/** Half a turn, in degrees. Even steps would show the face three times nearly unchanged. */
const HALF_TURN = [0, 42, 66, 90, 114, 138];

/** How thick a thing is, as a share of its usual width. A 16 px coin shows a rim of 2 px. */
const THICKNESS = 0.18;

/** The colour of the rim: a darker one from inside the drawing. */
function rimColor({ colors, inks }: Layer): number {
  const inner = colors.filter((_, i) => inks[i]);
  const tones = (inner.length ? inner : colors.filter(Boolean))
    .sort((a, b) => brightness(a) - brightness(b));
  return tones[tones.length >> 3];
}

/** The drawing as a slab, turned about its upright axis. Each row keeps the outline at its ends. */
function slabAt(skin: Layer, degrees: number, rim: number): Cel {
  const { width, height } = skin, angle = degrees * Math.PI / 180, middle = width / 2;
  const cos = Math.cos(angle), across = Math.abs(cos);
  const rows = range(0, height).map((y) => runsOf(skin, y));
  const thickness = Math.max(1, mean(rows.flat().map(widthOf)) * THICKNESS);
  const depth = Math.round(thickness * Math.abs(Math.sin(angle)));
  // Seen edge on, the outline lies outside the thickness.
  const edge = degrees % 180 === 90 ? 1 : 0, rimLeft = Math.sin(2 * angle) > 0;
  return paintCel({ x: 0, y: 0, width, height }, (u, v) => {
    const y = Math.floor(v), x = Math.floor(cos < 0 ? width - u : u);
    let found = 0;
    for (const { left, right } of rows[y]) {
      const from = Math.round(middle + (left - middle) * across - depth / 2 - 0.01);
      const end = Math.round(middle + (right + 1 - middle) * across + depth / 2 + 0.01);
      // A narrow stretch keeps some fill between its two outlines.
      const to = Math.max(from + (edge ? 0 : Math.min(2, right - left)), end - 1);
      if (x < from - edge || x > to + edge) continue;
      if (x === from - edge) found ||= colorAt(skin, left, y);
      else if (x === to + edge) found ||= colorAt(skin, right, y);
      else {
        const [first, last] = rimLeft === cos > 0 ? [from + depth, to] : [from, to - depth];
        const plain = !colorAt(skin, (left + right) >> 1, y - 1) ||
          !colorAt(skin, (left + right) >> 1, y + 1);
        if (edge || x <= first || x >= last) found = plain ? colorAt(skin, left, y) : rim;
        else {
          const source = left + (x - first) * (right - left) / (last - first);
          found = colorAt(skin, Math.round(source), y);
        }
      }
    }
    return found;
  });
}

/** A full turn about the upright axis, as a coin makes. The back is the front in a mirror. */
export function spinning({ skin }: Rig, { manner }: Scene): Beat[] {
  const rim = rimColor(skin);
  return [0, 180].flatMap((half) =>
    HALF_TURN.map((degrees) =>
      showing(!degrees && manner.weight > 0 ? 2 : 1, slabAt(skin, half + degrees, rim))
    )
  );
}
