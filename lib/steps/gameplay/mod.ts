// What a game needs besides the pictures: events, boxes and travel.

import { choice } from "../../base/options/fields.ts";
import type { Raster } from "../raster/mod.ts";
import type { Step } from "../step.ts";
import { suggestEvents } from "./events.ts";
import { takeOutTravel } from "./travel.ts";

export { boxesOf } from "./boxes.ts";
export { suggestEvents };

const own = {
  events: choice("none", "auto").optional().meta({
    description: "Take the footsteps and the hit that the motion suggests as events",
    auto: "none",
  }),
  travel: choice("keep", "offsets").optional().meta({
    description: "Keep a jump's arc or a lunge in the frames, or take it out and give offsets",
    auto: "keep",
  }),
};

/** Frames with their gameplay data, before any edit. */
export interface Gameplay {
  readonly raster: Raster;
  readonly notes: readonly string[];
}

/** Adds the suggested events and takes out travel, if asked to. */
export const gameplayStep: Step<{ raster: Raster }, Gameplay, typeof own, Record<never, never>> = {
  name: "gameplay",
  call: "rasterize",
  makes: "gameplay",
  options: own,
  reads: {},
  run({ raster }, options) {
    const notes: string[] = [];
    if (options.events === "auto") {
      const events = [...raster.events ?? [], ...suggestEvents(raster)];
      if (!events.length) notes.push("The motion shows no footstep or hit, so there is no event.");
      raster = { ...raster, events: events.sort((a, b) => a.frame - b.frame) };
    }
    if (options.travel === "offsets") {
      raster = takeOutTravel(raster);
      if (!raster.offsets) notes.push("The body stays in place, so there are no offsets.");
    }
    return { raster, notes };
  },
};
