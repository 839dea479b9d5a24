import { clamp } from "../../../../base/numbers.ts";
import type { Beat, Pose } from "../pose.ts";
import type { Rig } from "../rig.ts";

const heightOf = ({ rise = 0, taller = 0, neck = 0 }: Pose): number => rise + taller + neck;

/**
 * Makes whatever hangs from the body lag a beat behind it, all the way round a loop.
 * A `wind` of -1 also streams it backward, and 1 forward.
 */
export function followThrough({ unit, sideView }: Rig, beats: readonly Beat[], wind = 0): Beat[] {
  return beats.map((beat, i) => {
    const lag = heightOf(beats.at(i - 1)!.pose) - heightOf(beat.pose);
    const y = clamp(lag, -2 * unit, 2 * unit),
      x = sideView && y <= 0 ? wind * unit * (y ? 2 : 1) : 0;
    return { ...beat, pose: { ...beat.pose, trail: { x, y } } };
  });
}
