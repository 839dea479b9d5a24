import { InputError } from "../../../base/errors.ts";
import { clamp, minBy, sum } from "../../../base/numbers.ts";
import { unpackColor } from "../../../image/bitmap.ts";
import type { Region } from "../../../image/mask.ts";
import type { Rig } from "../../autorig/mod.ts";
import {
  brightness,
  colorAt,
  type Layer,
  NEIGHBOURS,
  only,
  pointOf,
  regionsWhere,
  tally,
} from "../../layer.ts";
import type { Beat, Scene } from "../../pose.ts";
import {
  type Cel,
  fitted,
  grown,
  merged,
  paintCel,
  restCel,
  showing,
  trim,
} from "../../render/cel.ts";
import { remap } from "../../render/warp.ts";

/** The strongest channel of a colour that gives light, out of 255. Wood and iron stay below it. */
const GLOWING = 200;

/** How far a flame's channels lie apart, out of 255. A candle's wax stays below it. */
const VIVID = 80;

/** How tall the flame is on each beat. It is uneven, because a steady pulse reads as breathing. */
const LEAPS = [0, 0.7, 1, -0.5, 0.3, 0.8, -0.2, -0.8];

/** The patch that gives most light, with the white heat that it encloses. */
function findFlame(skin: Layer): Region | undefined {
  const { colors, width } = skin;
  const vivid = colors.map((color) => {
    const channels = unpackColor(color), most = Math.max(...channels);
    return Number(most >= GLOWING && most - Math.min(...channels) >= VIVID);
  });
  const enclosed = (i: number): boolean =>
    vivid.subarray(i - i % width, i).includes(1) &&
    vivid.subarray(i, i - i % width + width).includes(1);
  const lights = regionsWhere(
    skin,
    (i) => !!vivid[i] || brightness(colors[i]) > GLOWING && enclosed(i),
  );
  const light = ({ pixels }: Region): number =>
    sum(Array.from(pixels, (i) => brightness(colors[i])));
  return lights.length ? minBy(lights, (one) => -light(one)) : undefined;
}

/** A light behind glass, or in a gem: its bright and then its dim tones spread by a pixel. */
function glow(rig: Rig, { pixels }: Region): Beat[] {
  const rest = restCel(rig), lit = new Set(pixels);
  if (tally(rest, pixels).size < 2) throw noFlame();
  const spread = (way: number): Cel => ({
    ...rest,
    colors: rest.colors.map((color, i) => {
      const near = NEIGHBOURS.map(([dx, dy]) => i + dy * rest.width + dx).filter((j) => lit.has(j));
      const tones = [i, ...near].map((j) => rest.colors[j]);
      return lit.has(i) ? minBy(tones, (tone) => -way * brightness(tone)) : color;
    }),
  });
  const [bright, dim] = [1, -1].map(spread);
  const holds = [2, 2, 1, 1, 1, 2, 2];
  return [rest, bright, rest, dim, bright, rest, dim].map((cel, i) => showing(holds[i], cel));
}

function noFlame(): InputError {
  return new InputError(
    "The built-in puppet found no flame or light to flicker: it looks for a patch of two or more " +
      'bright, vivid colours. Try "wobbles", or use Wan (see docs/comfyui.md).',
  );
}

/** An open flame licks upward and sheds a spark, while whatever holds it stays still. */
export function flickering(rig: Rig, { room, manner: { size } }: Scene): Beat[] {
  const { skin } = rig, found = findFlame(skin), rest = restCel(rig);
  if (!found) throw noFlame();
  const lit = new Set(found.pixels), foot = found.y + found.height;
  const tip = pointOf(skin, found.pixels.reduce((a, b) => Math.min(a, b)));
  const crown = found.pixels.filter((i) => pointOf(skin, i).y === tip.y).length;
  // A flame comes to a point, in the open. An orb or a gem is blunt.
  const pointed = crown <= Math.max(1, found.width / 4) && found.height >= 3;
  if (!pointed || colorAt(skin, tip.x, tip.y - 1 - rig.unit)) return glow(rig, found);
  // The flame's outline goes with it.
  const burns = (i: number): boolean =>
    lit.has(i) || i < (foot - 1) * skin.width && !skin.inks[i] &&
      NEIGHBOURS.some(([dx, dy]) => lit.has(i + dy * skin.width + dx));
  const flame = trim(only(rest, burns)), holder = only(rest, (i) => !burns(i));
  const { width, height } = flame, sway = Math.max(1, width * 0.16) * size;
  const ember = skin.colors[tip.y * skin.width + tip.x];
  return LEAPS.map((leap, beat) => {
    const phase = beat / LEAPS.length * 2 * Math.PI;
    const cel = fitted(room, (strength) => {
      const tall = height + Math.round(leap * Math.max(1.3, height * 0.18) * size * strength);
      const licking = remap(flame, grown(flame, height + sway), (x, y) => {
        const up = (foot - y - 0.5) / tall, row = Math.floor(height * (1 - up));
        const u = x - flame.x -
          Math.round(strength * sway * clamp(up * 1.4 - 0.3, 0, 1) * Math.sin(phase - 4 * up));
        return u < 0 || u >= width || row < 0 || row >= height ? -1 : row * width + u;
      });
      // The spark leaves as the flame falls back from its highest.
      const sheds = strength === 1 && height > 5 && (beat === 3 || beat === 4), { unit } = rig;
      const at = { x: tip.x + beat - 3, y: flame.y - (beat - 1) * unit - 1 };
      const sparks = sheds
        ? [paintCel({ ...at, width: unit, height: unit * (5 - beat) }, () => ember)]
        : [];
      return trim(merged([licking, holder, ...sparks]));
    });
    return showing(1, cel);
  });
}
