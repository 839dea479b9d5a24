// Effects that need no sprite. Each is a few frames of shapes in a ramp of tones.

import { range } from "../../base/numbers.ts";
import { seededRandom } from "../../base/random.ts";
import { createBitmap, packColor, packedPixels, type Point } from "../../image/bitmap.ts";
import { luma, type Rgb } from "../../image/color.ts";
import { type Direction, DIRECTIONS, mirrorOf, VECTORS } from "../../image/direction.ts";
import { mirror } from "../../image/geometry.ts";
import { plus, RADIANS, rounded, turned } from "../../image/points.ts";
import type { Reel } from "../../image/reel.ts";
import { FIRE, fireball } from "../actions/explode.ts";
import { colorAt } from "../layer.ts";
import { renderCels } from "../render/cel.ts";
import { PLAIN } from "../sentence.ts";
import type { EffectName } from "./names.ts";
import { puff, ray, ring, type Shape, stacked, star } from "./shapes.ts";

/** What a frame of an effect is drawn from. `random` gives the same numbers on every frame. */
interface Moment {
  readonly frame: number;
  /** From 0 on the first frame towards 1 after the last. */
  readonly time: number;
  /** The side of one pixel. */
  readonly pixel: number;
  random(): number;
}

interface Row {
  readonly frames: number;
  readonly fps: number;
  readonly loop?: boolean;
  /** Set if it stands on its lower edge. */
  readonly grounded?: boolean;
  /** The way that it goes as it is drawn. */
  readonly goes: Direction;
  /** From the lightest to the darkest. */
  readonly ramp: readonly Rgb[];
  draw(moment: Moment): Shape;
}

const COLD: Rgb[] = [[255, 255, 255], [184, 224, 255], [104, 160, 232]];
const EARTH: Rgb[] = [[244, 234, 214], [204, 184, 160], [152, 128, 116]];
const GREY: Rgb[] = [[236, 236, 244], [184, 184, 204], [128, 126, 152], [88, 84, 112]];
const TAU = 2 * Math.PI;

function spark({ frame, pixel, random }: Moment): Shape {
  const rays = range(0, 7).map((n) => {
    const degrees = (n + 0.7 * random()) * 360 / 7 - 18;
    // It flies furthest the way that the blow goes.
    return { degrees, far: (0.62 + 0.2 * random()) * (1 + 0.18 * Math.cos(degrees * RADIANS)) };
  });
  const fan = (from: number, to: number, width: number, tone: number, belly?: number): Shape[] =>
    rays.map(({ degrees, far }) =>
      ray(degrees, [from * far, to * far], Math.max(width, 0.75 * pixel), tone, belly)
    );
  return stacked(
    [
      [star({ x: 0, y: 0 }, 0.6, pixel, 0), ring(0, 0.2, 0)],
      [...fan(0, 0.95, 0.17, 0, 0.25), ring(0, 0.3, 0)],
      [ring(0.34, 0.36 + pixel, 2), ...fan(0.4, 1, 0.11, 0, 0.55)],
      fan(0.66, 1.02, 0.07, 1, 0.6),
      fan(0.86, 1.03, 0.05, 2, 0.5),
    ][frame],
  );
}

function slash({ frame, pixel, random }: Moment): Shape {
  const [from, to, depth] =
    [[0, 0.42, 0.2], [0.02, 0.92, 0.48], [0.25, 1, 0.4], [0.55, 1, 0.26], [0.78, 1, 0.14]][frame];
  const tilt = 30 * (random() - 0.5), lag = 0.25 + 0.2 * random();
  return (u, v) => {
    const { x, y } = turned({ x: u, y: v }, tilt), across = (x + 0.35) / 1.25, down = y / 0.88;
    const share = (Math.atan2(down, across) / (1.12 * Math.PI) + 0.5 - from) / (to - from);
    const inside = 1 - Math.hypot(across, down);
    if (share <= 0 || share >= 1 || inside < 0) return undefined;
    const thick = Math.max(0.9 * pixel, depth * Math.sin(Math.PI * share ** 1.5)),
      deep = inside / thick;
    // A fading trail splits along its length.
    if (deep > 1 || frame > 1 && share < 0.7 && Math.abs(deep - lag - 0.2) < 0.13) return undefined;
    return Math.min(2, (deep < 0.55 && share > 0.2 ? 0 : deep < 0.82 ? 1 : 2) + +(frame > 2));
  };
}

function dust({ time, random }: Moment): Shape {
  const eased = 1 - (1 - time) ** 2;
  return stacked([[0.85, 0.44], [0.5, 0.35], [0.2, 0.27], [-0.05, 0.18]].map(([far, size], n) => {
    const radius = size * (0.9 + 0.2 * random()) * (0.55 + 0.6 * eased) * (1 - 0.5 * time ** 3);
    const x = -0.72 + (0.25 + 1.1 * eased) * far + 0.1 * random(),
      rise = time ** 1.5 * (0.25 + 0.3 * random()) * far;
    return puff(
      { x, y: 1 - radius * 0.75 - rise },
      radius,
      +(n === 1),
      Math.max(0, time * 1.7 - 0.62 + 0.08 * n),
      { x: -0.7, y: 0.7 },
    );
  }));
}

function smoke({ time, random }: Moment): Shape {
  const eased = 1 - (1 - time) ** 2;
  return stacked(
    [[0, 1, 0.42], [-0.42, 0.72, 0.33], [0.44, 0.66, 0.34], [-0.18, 0.36, 0.3], [0.2, 0.2, 0.24]]
      .map(([aside, up, size], n) => {
        const radius = size * (0.9 + 0.2 * random()) * (0.55 + 0.6 * eased) *
          (1 - 0.55 * time ** 3);
        const x = (aside + 0.15 * (random() - 0.5)) * (0.45 + 0.75 * eased),
          y = 0.8 - up * (0.3 + 0.75 * eased) - 0.4 * time;
        return puff(
          { x, y },
          radius,
          +(n % 2 === 1) + +(time > 0.6),
          Math.max(0, time * 1.75 - 0.8 + 0.07 * n),
          { x: -aside, y: 0.9 },
        );
      }),
  );
}

function explosion({ frame, pixel, random }: Moment): Shape {
  const side = Math.round(2 / pixel), room = { x: 0, y: 0, width: side, height: side };
  const scene = { seed: Math.floor(random() * 2 ** 31), room, manner: PLAIN };
  const tones = FIRE.map(packColor), time = [0, 0.14, 0.3, 0.46, 0.62, 0.78, 0.9][frame];
  const cel = renderCels(fireball(scene, tones, time), room);
  return (x, y) => {
    const color = colorAt(cel, Math.floor((x + 1) / pixel), Math.floor((y + 1) / pixel));
    return color ? tones.indexOf(color) : undefined;
  };
}

/** Blobs that leave a round head and shrink as they trail off, each with a hotter one inside. */
function tongues(
  { time, random }: Moment,
  head: Point,
  radius: number,
  trail: Point,
  sway: number,
): Shape {
  const blobs = range(0, 9).map((n) => {
    const age = (time + n / 9) % 1,
      aside = ((n % 3 - 1) * 0.8 + 0.5 * (random() - 0.5)) * sway * Math.sin(Math.PI * age ** 0.8);
    const far = age * (n % 3 === 1 ? 1 : 0.75);
    return {
      x: head.x + trail.x * far + trail.y * aside,
      y: head.y + trail.y * far + trail.x * aside,
      size: radius * 0.8 * (1 - age) ** 1.1,
    };
  });
  blobs.push({ ...head, size: radius * (1 + 0.04 * Math.sin(TAU * time)) });
  const way = Math.hypot(trail.x, trail.y);
  return (u, v) => {
    // A wave runs out along it, and grows as it goes.
    const out = Math.max(0, ((u - head.x) * trail.x + (v - head.y) * trail.y) / way ** 2);
    const wave = 0.6 * sway * out * Math.sin(TAU * (1.1 * out - time)),
      x = u + wave * trail.y,
      y = v + wave * trail.x;
    const heat = Math.max(...blobs.map((blob) => {
      const dx = x - blob.x,
        dy = y - blob.y,
        along = (dx * trail.x + dy * trail.y) / way,
        across = (dx * trail.y - dy * trail.x) / way;
      // Each is drawn out to a point behind it.
      return blob.size -
        (along > 0 ? Math.hypot(along * 0.3, across) + 0.25 * along : Math.hypot(along, across));
    })) / radius;
    return heat < 0 ? undefined : heat < 0.16 ? 3 : heat < 0.36 ? 2 : heat < 0.64 ? 1 : 0;
  };
}

function sparkle({ frame, pixel, random }: Moment): Shape {
  const sizes = [0.25, 0.6, 0.95, 0.7, 0.42, 0.2], turn = 360 * random();
  const small = range(0, 3).flatMap((n) => {
    const radius = (sizes[frame - n - 1] ?? 0) * 0.32,
      at = turned({ x: 0.5, y: 0.5 }, 90 * Math.round(turn / 90 + n * 1.4) + 16 * (random() - 0.5));
    return radius ? [star(at, Math.max(radius, 0.6 * pixel), pixel, 0)] : [];
  });
  return stacked([
    ...small,
    ...sizes[frame] ? [star({ x: 0, y: 0 }, Math.max(sizes[frame], 1.2 * pixel), pixel, 0)] : [],
  ]);
}

const HOT = FIRE.slice(0, 4);

const ROWS: Readonly<Record<EffectName, Row>> = {
  spark: { frames: 5, fps: 20, goes: "east", ramp: HOT, draw: spark },
  slash: { frames: 5, fps: 18, goes: "east", ramp: COLD, draw: slash },
  dust: { frames: 6, fps: 14, goes: "east", grounded: true, ramp: EARTH, draw: dust },
  smoke: { frames: 8, fps: 12, goes: "north", grounded: true, ramp: GREY, draw: smoke },
  explosion: { frames: 7, fps: 14, goes: "north", ramp: FIRE, draw: explosion },
  flame: {
    ...{ frames: 8, fps: 12, goes: "north", loop: true, grounded: true, ramp: HOT },
    draw: (moment) => tongues(moment, { x: 0, y: 0.48 }, 0.5, { x: 0, y: -1.4 }, 0.26),
  },
  projectile: {
    ...{ frames: 6, fps: 16, goes: "east", loop: true, ramp: HOT },
    draw: (moment) => tongues(moment, { x: 0.5, y: 0 }, 0.4, { x: -1.45, y: 0 }, 0.13),
  },
  sparkle: { frames: 8, fps: 14, goes: "north", ramp: HOT.slice(0, 3), draw: sparkle },
};

/** How an effect is to look. */
export interface EffectOptions {
  /** The side of its frames. */
  readonly size: number;
  readonly direction?: Direction;
  readonly palette?: readonly Rgb[];
  readonly seed: number;
}

/** Draws an effect. */
export function drawEffect(
  name: EffectName,
  { size, direction, palette, seed }: EffectOptions,
): Reel {
  const { frames: count, fps, loop = false, grounded, goes, draw, ...own } = ROWS[name];
  const ramp = (palette ? rampFrom(palette, own.ramp.length) : own.ramp).map(packColor),
    pixel = 2 / size;
  // What goes left is the mirror of what goes right, and is not stood on its head.
  const wanted = direction ?? goes, mirrors = VECTORS[wanted].x < 0;
  const turn = 45 *
    (DIRECTIONS.indexOf(mirrors ? mirrorOf(wanted) : wanted) - DIRECTIONS.indexOf(goes));
  // Turned half way, a square's corners would leave the frame.
  const zoom = turn % 90 && grounded ? 1.2 : 1;
  const frames = range(0, count).map((frame) => {
    const shape = draw({ frame, time: frame / count, pixel, random: seededRandom(seed) }),
      image = createBitmap(size, size);
    const words = packedPixels(image);
    words.forEach((_, i) => {
      const { x, y } = turned({
        x: ((i % size + 0.5) * pixel - 1) * zoom,
        y: (((i / size | 0) + 0.5) * pixel - 1) * zoom,
      }, -turn);
      const tone = y <= 1 ? shape(x, y) : undefined;
      if (tone !== undefined) words[i] = ramp[Math.min(tone, ramp.length - 1)];
    });
    return mirrors ? mirror(image) : image;
  });
  const foot = rounded(
    plus({ x: size / 2, y: size / 2 }, turned({ x: 0, y: grounded ? size / 2 / zoom : 0 }, turn)),
  );
  const pivot = { x: mirrors ? size - foot.x : foot.x, y: foot.y };
  return { frames, loop, durations: frames.map(() => 1000 / fps), pivots: frames.map(() => pivot) };
}

/** Some colours of a palette, evenly from its lightest down. A long palette's darkest are outlines. */
function rampFrom(palette: readonly Rgb[], length: number): Rgb[] {
  const sorted = palette.toSorted((a, b) => luma(...b) - luma(...a));
  return range(0, length).map((n) => sorted[Math.floor(n * sorted.length / length)]);
}
