// Effects that need no sprite. Each is a few frames of shapes in a ramp of tones.

import { range } from "../../base/numbers.ts";
import { seededRandom } from "../../base/random.ts";
import { createBitmap, packColor, packedPixels, type Point } from "../../image/bitmap.ts";
import { luma, type Rgb } from "../../image/color.ts";
import { type Direction, DIRECTIONS, mirrorOf, VECTORS } from "../../image/direction.ts";
import { mirror } from "../../image/geometry.ts";
import { gap, minus, plus, RADIANS, rounded, turned } from "../../image/points.ts";
import type { Reel } from "../../image/reel.ts";
import { FIRE } from "../actions/explode.ts";
import type { EffectName } from "./names.ts";
import { puff, ray, ring, type Shape, stacked, star } from "./shapes.ts";

/** What a frame of an effect is drawn from. `random` gives the same numbers on every frame. */
interface Instant {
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
  draw(instant: Instant): Shape;
}

const COLD: Rgb[] = [[255, 255, 255], [184, 224, 255], [104, 160, 232]];
const EARTH: Rgb[] = [[252, 248, 238], [218, 206, 190]];
const GREY: Rgb[] = [[236, 236, 244], [184, 184, 204], [128, 126, 152], [88, 84, 112]];
const TAU = 2 * Math.PI;

function spark({ frame, pixel, random }: Instant): Shape {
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
      [star({ x: 0, y: 0 }, 0.6, pixel), ring(0, 0.2, 0)],
      [...fan(0, 0.95, 0.17, 0, 0.25), ring(0, 0.3, 0)],
      [ring(0.34, 0.36 + pixel, 2), ...fan(0.4, 1, 0.11, 0, 0.55)],
      fan(0.66, 1.02, 0.07, 1, 0.6),
      fan(0.86, 1.03, 0.05, 2, 0.5),
    ][frame],
  );
}

function slash({ frame, pixel, random }: Instant): Shape {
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

/** A puff's life: it is born at `birth` of the effect's time, swells fast, and shrinks as a hole eats it. */
interface Cloud {
  readonly from: Point;
  readonly to: Point;
  readonly size: number;
  readonly birth: number;
  readonly life: number;
  /** Its tone at an age from 0 to 1. */
  tone(age: number): number;
}

/** Each cloud is two lobes, so that none is a plain disc. */
function clouds({ time, pixel, random }: Instant, all: readonly Cloud[]): Shape {
  return stacked(all.flatMap(({ from, to, size, birth, life, tone }) => {
    const age = (time - birth) / life,
      lobe = turned({ x: 0.6, y: 0 }, 360 * random() + 70 * age),
      scale = 0.9 + 0.3 * random();
    const radius = size * scale * Math.min(1, 0.55 + 2.2 * age) * (1 - 0.7 * age ** 2),
      way = minus(to, from);
    if (age < 0 || age >= 1 || radius < pixel) return [];
    const far = 1 - (1 - age) ** 2.2,
      at = plus(from, { x: way.x * far, y: way.y * far }),
      length = gap(to, from);
    const behind = { x: -way.x / length, y: -way.y / length }, spent = Math.max(0, 2 * age - 1.15);
    const beside = plus(at, { x: lobe.x * radius, y: lobe.y * radius });
    return [
      puff(beside, 0.68 * radius, tone(age), 1.5 * spent, behind),
      puff(at, radius, tone(age), spent, behind),
    ];
  }));
}

/** Each frame's lobes on one side: how far out, how high, the radius, and how spent. */
const DUST = [
  [[0.1, 0, 0.07, 0], [0.23, 0.03, 0.09, 0], [0.39, 0.13, 0.13, 0]],
  [[0.2, 0, 0.08, 0], [0.36, 0.11, 0.12, 0], [0.62, 0.22, 0.2, 0]],
  [[0.27, 0.03, 0.05, 0], [0.45, 0.13, 0.1, 0], [0.72, 0.27, 0.22, 0.42]],
  [[0.5, 0.2, 0.06, 0], [0.78, 0.32, 0.2, 0.72]],
  [[0.56, 0.3, 0.03, 0], [0.82, 0.38, 0.16, 0.92]],
  [[0.92, 0.47, 0.04, 0]],
];

/** Two low clouds that roll out from a landing and thin to curls. The one ahead is the larger. */
function dust({ frame, pixel, random }: Instant): Shape {
  const lobes = [-0.88, 1].flatMap((side) => {
    const rise = Math.abs(side) * (0.9 + 0.2 * random());
    return DUST[frame].map(([out, up, radius, spent]) =>
      puff(
        { x: side * out, y: 1 - up * rise },
        Math.max(radius * Math.abs(side), 0.72 * pixel),
        0,
        spent,
        { x: -0.6 * Math.sign(side), y: 0.8 },
      )
    );
  });
  const cloud = stacked(lobes);
  // Shading each lobe would make stones of them, so only the underside of the whole is darker.
  return (x, y) => {
    if (cloud(x, y) === undefined) return undefined;
    const below = y + Math.max(pixel, 0.07);
    return +(frame > 3 || frame > 0 && (below > 1 || cloud(x, below) === undefined));
  };
}

function smoke(instant: Instant): Shape {
  const puffs = [
    [-0.1, -0.6, 0.44, 0],
    [0.48, -0.35, 0.38, 0.1],
    [-0.5, -0.2, 0.36, 0.2],
    [0.2, 0, 0.3, 0.33],
    [-0.15, 0.3, 0.24, 0.45],
  ];
  return clouds(
    instant,
    puffs.map(([x, y, size, birth], n) => {
      const tone = (age: number): number => n % 2 + +(age > 0.55);
      return { from: { x: 0, y: 0.7 }, to: { x, y }, size, birth, life: 0.8 - 0.07 * n, tone };
    }),
  );
}

function explosion(instant: Instant): Shape {
  const { frame, time, pixel, random } = instant, middle = { x: 0, y: 0 };
  const ways = range(0, 8).map((n) => 45 * (n + 0.7 * random()));
  if (!frame) return stacked([star(middle, 0.6, pixel), ring(0, 0.24, 0)]);
  const cooling = (lag: number) => (age: number): number =>
    [0, 1, 2, 4][[0.12, 0.3, 0.5].filter((from) => age > from + lag).length];
  const outer = ways.map((degrees, n) => {
    const to = plus(turned({ x: 0.5 + 0.2 * random(), y: 0 }, degrees), { x: 0, y: -0.06 });
    return {
      from: { x: to.x * 0.4, y: to.y * 0.4 },
      to,
      size: n % 2 ? 0.26 : 0.36,
      birth: 0.1,
      life: 0.7 + 0.25 * random(),
      tone: cooling(0),
    };
  });
  const core = {
    from: middle,
    to: { x: 0, y: -0.3 },
    size: 0.46,
    birth: 0.1,
    life: 0.6,
    tone: cooling(0.3),
  };
  const far = Math.min(1.05, 0.7 + 1.4 * time), width = Math.max(0.06, 0.7 * pixel);
  const sparks = frame > 3
    ? []
    : ways.map((degrees) => ray(degrees + 22, [2.1 * time, far], width, 1, 0.6));
  return stacked([...sparks, clouds(instant, [...outer, core])]);
}

/** Blobs that leave a round head and shrink as they trail off, each with a hotter one inside. */
function tongues(
  { time, random }: Instant,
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
  blobs.push({ ...head, size: radius * (0.96 + 0.08 * Math.sin(2 * TAU * time + 1)) });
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

function sparkle({ frame, pixel, random }: Instant): Shape {
  const sizes = [0.25, 0.6, 0.95, 0.7, 0.42, 0.2], turn = 360 * random();
  const small = range(0, 3).flatMap((n) => {
    const radius = (sizes[frame - n - 1] ?? 0) * 0.32,
      at = turned({ x: 0.5, y: 0.5 }, 90 * Math.round(turn / 90 + n * 1.4) + 16 * (random() - 0.5));
    return radius ? [star(at, Math.max(radius, 0.6 * pixel), pixel)] : [];
  });
  return stacked([
    ...small,
    ...sizes[frame] ? [star({ x: 0, y: 0 }, Math.max(sizes[frame], 1.2 * pixel), pixel)] : [],
  ]);
}

const HOT = FIRE.slice(0, 4);

const ROWS: Readonly<Record<EffectName, Row>> = {
  spark: { frames: 5, fps: 20, goes: "east", ramp: HOT, draw: spark },
  slash: { frames: 5, fps: 18, goes: "east", ramp: COLD, draw: slash },
  dust: { frames: 6, fps: 14, goes: "east", grounded: true, ramp: EARTH, draw: dust },
  smoke: { frames: 8, fps: 12, goes: "north", grounded: true, ramp: GREY, draw: smoke },
  explosion: { frames: 8, fps: 14, goes: "north", ramp: FIRE, draw: explosion },
  flame: {
    ...{ frames: 8, fps: 12, goes: "north", loop: true, grounded: true, ramp: HOT },
    draw: (instant) => tongues(instant, { x: 0, y: 0.48 }, 0.5, { x: 0, y: -1.4 }, 0.26),
  },
  projectile: {
    ...{ frames: 6, fps: 16, goes: "east", loop: true, ramp: HOT },
    draw: (instant) => tongues(instant, { x: 0.5, y: 0 }, 0.4, { x: -1.45, y: 0 }, 0.13),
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
