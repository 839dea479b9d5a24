/** Writes docs/images/gallery.gif, the README's picture: `deno task docs`. */
import { range, sum } from "../lib/base/numbers.ts";
import { createBitmap } from "../lib/image/bitmap.ts";
import { paste } from "../lib/image/geometry.ts";
import { encodeGif } from "../lib/image/gif.ts";
import { enlarge } from "../lib/image/resize.ts";
import { animate, type Animation } from "../mod.ts";

const ROWS = [
  { floor: 78, acts: ["knight runs", "fox walks", "slime hops", "witch walks", "witch casts"] },
  {
    floor: 130,
    acts: ["knight attacks", "fox jumps", "ranger-side rolls", "knight dies", "slime explodes"],
  },
];
const TICK_MS = 50, TICKS = 96, SLOT = 58, GROUND = 5;
/** How long a one-shot rests on its last frame. */
const PAUSE_MS = 700;

/** The frame on show at a tick. Each is timed to fit the picture a whole number of times. */
function frameAt({ durations, loop }: Animation, tick: number): number {
  const total = sum(durations) + (loop ? 0 : PAUSE_MS);
  let left = (tick + 0.5) / TICKS * Math.max(1, Math.round(TICKS * TICK_MS / total)) % 1 * total;
  const index = durations.findIndex((ms) => (left -= ms) < 0);
  return index < 0 ? durations.length - 1 : index;
}

const cast = await Promise.all(ROWS.flatMap(({ floor, acts }) =>
  acts.map(async (act, slot) => {
    const [name, action] = act.split(" ");
    return {
      floor,
      slot,
      animation: await animate({ sprite: `recipes/sprites/${name}.png`, action }),
    };
  })
));
const frames = range(0, TICKS).map((tick) => {
  const picture = createBitmap(SLOT * ROWS[0].acts.length + 48, ROWS.at(-1)!.floor + GROUND, [
    148,
    176,
    194,
  ]);
  for (const { floor } of ROWS) {
    paste(picture, createBitmap(picture.width, GROUND, [86, 108, 134]), { x: 0, y: floor });
  }
  for (const { floor, slot, animation } of cast) {
    const i = frameAt(animation, tick), { x, y } = animation.pivots[i];
    paste(picture, animation.frames[i], { x: SLOT * slot + SLOT / 2 + 4 - x, y: floor - y });
  }
  return enlarge(picture, 3);
});
await Deno.writeFile(
  "docs/images/gallery.gif",
  encodeGif({ frames, durations: frames.map(() => TICK_MS), loop: true }),
);
