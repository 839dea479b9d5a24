import { seededRandom } from "../../../base/random.ts";
import { type Bitmap, packedPixels, type Point } from "../../../image/bitmap.ts";
import type { Rgb } from "../../../image/color.ts";
import { clearOfKey } from "./effects.ts";
import type { Scene } from "./pose.ts";

/** From white heat through flame to smoke. */
const RAMP: readonly Rgb[] = [
  [255, 250, 232],
  [255, 214, 82],
  [247, 134, 42],
  [196, 58, 44],
  [148, 136, 142],
  [88, 76, 92],
];

/** The fire and smoke of one explosion. */
export interface Blast {
  /** The colour of white heat. */
  readonly hottest: number;
  /** Paints the moment `time`, from 0 to 1, in place. */
  draw(frame: Bitmap, origin: Point, time: number): void;
}

/** A ball of round puffs that fills `scene.room`, cools from the rim inwards and drifts apart. */
export function createBlast({ seed, room, key, manner }: Scene): Blast {
  const ramp = clearOfKey(RAMP, key);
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

  function draw(frame: Bitmap, origin: Point, time: number): void {
    const pixels = packedPixels(frame);
    const middle = { x: room.x + room.width / 2, y: room.y + room.height / 2 };
    const paint = (colorOf: (dx: number, dy: number) => number, at: Point, size: number): void => {
      const right = Math.min(room.x + room.width, at.x + size);
      const bottom = Math.min(room.y + room.height, at.y + size);
      for (let y = Math.max(room.y, Math.floor(at.y - size)); y < bottom; y++) {
        for (let x = Math.max(room.x, Math.floor(at.x - size)); x < right; x++) {
          const color = colorOf((x + 0.5 - at.x) / size, (y + 0.5 - at.y) / size);
          if (color) pixels[(origin.y + y) * frame.width + origin.x + x] = color;
        }
      }
    };
    if (time === 0) {
      const star = (dx: number, dy: number): number => {
        const spike = Math.abs((Math.atan2(dy, dx) / Math.PI * 4 + 8) % 1 - 0.5) * 2;
        const out = Math.hypot(dx, dy) / (0.62 + 0.38 * spike ** 2);
        return out > 1 ? 0 : ramp[out > 0.8 ? 1 : 0];
      };
      return paint(star, middle, radius * 0.95);
    }
    const spread = 0.95 - 0.4 * (1 - time) ** 2;
    for (const puff of puffs) {
      const fading = Math.max(0, time + puff.heat * 0.7 - 0.42) / 0.68;
      const size = radius * puff.size * (1 - fading ** 1.3);
      if (size < 1.2) continue;
      const limit = radius - size, out = Math.min(radius * puff.far * spread, limit);
      const at = {
        x: middle.x + Math.cos(puff.angle) * out,
        y: middle.y + Math.max(-limit, Math.sin(puff.angle) * out - radius * drift * time ** 2),
      };
      const age = time - puff.heat, tone = age < 0.02 ? 0 : age < 0.2 ? 1 : age < 0.42 ? 2 : 4;
      paint(
        (dx, dy) => {
          if (Math.hypot(dx, dy) > 1) return 0;
          return ramp[tone + (Math.hypot(dx + 0.18, dy + 0.26) > 0.82 ? 1 : 0)];
        },
        at,
        size,
      );
    }
  }

  return { draw, hottest: ramp[0] };
}
