import { choice } from "../../base/options/fields.ts";
import { paletteSource } from "../../image/color_fields.ts";
import { type Direction, DIRECTIONS } from "../../image/direction.ts";
import { EFFECT_NAMES } from "../../puppet/effects/names.ts";
import { spriteStep } from "../sprite/mod.ts";
import { only } from "../step.ts";
import { clipFromFrames } from "./clip.ts";
import { keyId } from "./frame_ids.ts";
import { COMMON, type Source } from "./source.ts";

/** The side of an effect unless `size` gives one. */
const USUAL_SIZE = 32;
const WAYS: Readonly<Record<string, Direction | undefined>> = {
  right: "east",
  left: "west",
  up: "north",
  down: "south",
};

const own = {
  effect: choice(...EFFECT_NAMES).optional().meta({
    value: "name",
    description: `Draw an effect with no sprite, ${USUAL_SIZE} px unless --size is given: ${
      EFFECT_NAMES.join(", ")
    }`,
  }),
  direction: choice("right", "left", "up", "down", ...DIRECTIONS).optional().meta({
    value: "way",
    description: "The way that an effect goes: right, left, up, down, or such as north-east",
    auto: "right, or up for what burns",
  }),
};

// The raster owns `palette`, and comes later.
const reads = {
  ...only(spriteStep.options, "size"),
  ...only(COMMON, "seed"),
  palette: paletteSource().optional(),
};

/** An effect that is drawn here, such as a spark. */
export const effect: Source<typeof own, typeof reads> = {
  label: "the built-in effects",
  kind: "drawn",
  redraw: false,
  chosenBy: "effect",
  options: own,
  reads,
  async make(_, { effect, size = USUAL_SIZE, direction, palette, seed }) {
    const { drawEffect } = await import("../../puppet/effects/effects.ts");
    const { frames, durations, pivots, loop } = drawEffect(effect!, {
      ...{ size, seed, direction: direction && (WAYS[direction] ?? direction as Direction) },
      palette: Array.isArray(palette) ? palette : undefined,
    });
    return clipFromFrames(frames, {
      ...{
        source: "effect",
        fps: 1000 / durations[0],
        delays: durations,
        mode: loop ? "loop" : "once",
      },
      motion: { kind: "art", frames, whole: true, pivots },
      frameIds: frames.map((_, t) => keyId(effect!, t, frames.length)),
    });
  },
};
