import { minBy, range } from "../../base/numbers.ts";
import { seededRandom } from "../../base/random.ts";
import type { Box, Point } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import { gap } from "../../image/points.ts";
import type { Rig } from "../autorig/mod.ts";
import {
  closeOutline,
  colorAt,
  createLayer,
  type Layer,
  pixelsWhere,
  plot,
  pointOf,
} from "../layer.ts";
import type { Action, Beat, Scene } from "../pose.ts";
import {
  boxAround,
  type Cel,
  centreOf,
  fitted,
  grown,
  paintCel,
  restCel,
  showing,
} from "../render/cel.ts";
import { clearOfKey, flashed } from "../render/effects.ts";
import { scale } from "../render/warp.ts";
import { posing, sizeOf } from "./creatures/moves.ts";

/** From white heat through flame to smoke. */
export const FIRE: readonly Rgb[] = [
  [255, 250, 232],
  [255, 214, 82],
  [247, 134, 42],
  [196, 58, 44],
  [148, 136, 142],
  [88, 76, 92],
];

/** A ball of round puffs that fills the room, cools and drifts apart as `time` goes from 0 to 1. */
function fireball(
  { seed, room, manner }: Scene,
  ramp: readonly number[],
  time: number,
): Cel[] {
  const random = seededRandom(seed), turn = random() * Math.PI;
  const ring = (count: number, far: number, size: number, heat: number) =>
    Array.from({ length: count }, (_, i) => ({
      angle: turn + far + (i + random() * 0.5) / count * 2 * Math.PI,
      far: far * (0.85 + random() * 0.25),
      size: size * (0.8 + random() * 0.35),
      heat: heat + random() * 0.08,
    }));
  const puffs = [...ring(9, 0.68, 0.3, 0), ...ring(4, 0.32, 0.36, 0.14), ...ring(1, 0, 0.36, 0.24)];
  const radius = Math.min(room.width, room.height) / 2, drift = 0.25 - 0.2 * manner.weight;
  const middle = { x: room.x + room.width / 2, y: room.y + room.height / 2 };
  const paint = (colorOf: (dx: number, dy: number) => number, at: Point, size: number): Cel =>
    paintCel(
      grown(boxAround(at), size),
      (x, y) => colorOf((x - at.x) / size, (y - at.y) / size),
    );
  if (time === 0) {
    const star = (dx: number, dy: number): number => {
      const spike = Math.abs((Math.atan2(dy, dx) / Math.PI * 4 + 8) % 1 - 0.5) * 2;
      const out = Math.hypot(dx, dy) / (0.62 + 0.38 * spike ** 2);
      return out > 1 ? 0 : ramp[out > 0.8 ? 1 : 0];
    };
    return [paint(star, middle, radius * 0.95)];
  }
  const spread = 0.95 - 0.4 * (1 - time) ** 2;
  return puffs.flatMap((puff) => {
    const fading = Math.max(0, time + puff.heat * 0.7 - 0.42) / 0.68;
    const size = radius * puff.size * (1 - fading ** 1.3);
    if (size < 1.2) return [];
    const limit = radius - size, out = Math.min(radius * puff.far * spread, limit);
    const at = {
      x: middle.x + Math.cos(puff.angle) * out,
      y: middle.y + Math.max(-limit, Math.sin(puff.angle) * out - radius * drift * time ** 2),
    };
    const age = time - puff.heat, tone = age < 0.02 ? 0 : age < 0.2 ? 1 : age < 0.42 ? 2 : 4;
    const shade = (dx: number, dy: number): number =>
      Math.hypot(dx + 0.18, dy + 0.26) > 0.82 ? 1 : 0;
    return paint((dx, dy) => Math.hypot(dx, dy) > 1 ? 0 : ramp[tone + shade(dx, dy)], at, size);
  });
}

const PIECES = 7;

/** A piece of the skin around `from`, outlined, and turned by some quarter turns. */
function cutPiece(skin: Layer, from: Point, radius: number, turns: number): Layer {
  const half = Math.ceil(radius) + 1, piece = createLayer(2 * half + 1, 2 * half + 1);
  for (let v = 1 - half; v < half; v++) {
    for (let u = 1 - half; u < half; u++) {
      const [dx, dy] = [[u, v], [v, -u], [-u, -v], [-v, u]][turns % 4];
      const color = colorAt(skin, from.x + dx, from.y + dy);
      if (!color || Math.abs(dx - 0.4) * 0.8 + Math.abs(dy - 0.4) > radius) continue;
      const i = (from.y + dy) * skin.width + from.x + dx;
      plot(piece, u + half, v + half, color, skin.inks[i], skin.sources[i]);
    }
  }
  return closeOutline(piece);
}

/** Pieces of the sprite that are thrown out, tumble and burn away. */
function debris(rig: Rig, { seed, room }: Scene, time: number): Cel[] {
  const { skin } = rig;
  const outlined = skin.inks.some(Boolean);
  const solid = pixelsWhere(skin).filter((i) => !outlined || skin.inks[i]);
  if (time === 0 || time > 0.85 || !solid.length) return [];
  const random = seededRandom(seed + 1);
  return range(0, PIECES).flatMap((i) => {
    const angle = (i + random() * 0.6) / PIECES * 2 * Math.PI;
    const radius = Math.max(1.4, sizeOf(rig) * (0.095 + random() * 0.05));
    const aim = { x: Math.cos(angle), y: Math.sin(angle) };
    const wanted = { x: skin.width * (0.5 + aim.x * 0.27), y: skin.height * (0.5 + aim.y * 0.27) };
    const from = pointOf(skin, minBy(solid, (n) => gap(pointOf(skin, n), wanted)));
    const turns = Math.round(time * 5) * (i % 2 ? 1 : 3);
    const piece = cutPiece(skin, from, Math.max(1, radius * (1.1 - time ** 2)), turns);
    const out = 1 - 0.7 * (1 - time) ** 4;
    const down = aim.y * out * 0.8 + time * (2 * time - 1.1);
    if (Math.abs(down) > 1 || piece.width > Math.min(room.width, room.height)) return [];
    const x = Math.round(room.x + (room.width - piece.width) * (1 + aim.x * out) / 2);
    const y = Math.round(room.y + (room.height - piece.height) * (1 + down) / 2);
    return { ...piece, x, y };
  });
}

/** The space that the fireball would like. */
function extent({ skin: { width, height } }: Rig, size: number): Box {
  const radius = Math.max(width, height) * 0.72 * size + 1;
  const x = Math.floor(width / 2 - radius), y = Math.floor(height / 2 - radius);
  return { x, y, width: width - 2 * x, height: height - y + Math.min(-y, Math.ceil(radius / 4)) };
}

/** The body cringes, swells and flashes; then a fireball, flying pieces and smoke that clears. */
export const explode: Action = {
  name: "explode",
  mode: "once",
  words:
    /^((explod|detonat)(e[sd]?|ing)|explosions?|(burst|shatter|blast|erupt)(s|ed|ing)?|pop(s|ped|ping)?|blowup|(ka)?boom)$/,
  covers:
    /^(fire(ball)?|ball|fiery|flames?|smoke|puffs?|clouds?|sparks?|flash(es|ing)?|debris|pieces|bits|fragments|into|apart|bright|clears?|fad(es?|ing)|away|nothing)$/,
  tempo: 1.2,
  beats(rig, scene): Beat[] {
    const wanted = extent(rig, scene.manner.size), { room, manner } = scene;
    const x = Math.max(wanted.x, room.x), y = Math.max(wanted.y, room.y);
    const width = Math.min(wanted.x + wanted.width, room.x + room.width) - x;
    const height = Math.min(wanted.y + wanted.height, room.y + room.height) - y;
    const within = { ...scene, room: { x, y, width, height } };
    const ramp = clearOfKey(FIRE, scene.key);
    const swollen = fitted(
      room,
      (strength) =>
        scale(restCel(rig), centreOf(restCel(rig)), 1 + strength / 12, 1 + strength / 12),
    );
    const burning = [0, 0.14, 0.3, 0.46, 0.62, 0.78, 0.92].map((time, i) =>
      showing(i < 2 ? 1 : 2, ...fireball(within, ramp, time), ...debris(rig, within, time))
    );
    return [
      showing(3, restCel(rig)),
      showing(2, posing(rig, scene, { stretch: -0.18 - 0.07 * manner.weight }, 3)),
      showing(1, posing(rig, scene, { stretch: 0.12 }, 0)),
      showing(1, flashed(swollen, { core: ramp[0], edge: ramp[0] })),
      ...burning,
      showing(3),
    ];
  },
};
