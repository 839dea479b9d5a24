// A torn pose is never shown: the action is acted again with fewer moving parts.

import { SIMPLER_RIG } from "./parts/names.ts";
import type { Beat, Performance, Scene } from "./pose.ts";
import type { Rig } from "./autorig/mod.ts";
import { kept } from "./render/placing.ts";

/** The parts that each simpler rig leaves on the trunk, and what the user is told of it. */
const STEPS = [
  { fixed: /arm|cloth|tail/, told: "its arms, tail and cloth stay as drawn" },
  { fixed: /arm|cloth|tail|held|wing/, told: "only its legs and its trunk move" },
  { fixed: /./, told: "the sprite moves as a whole" },
];

function withFixed(rig: Rig, fixed: RegExp): Rig {
  const [trunk, ...others] = rig.parts, loose = others.filter(({ name }) => !fixed.test(name));
  const joined = others.filter((part) => !loose.includes(part)).flatMap(({ pixels }) => pixels);
  const isWhole = fixed.test("trunk");
  return {
    ...rig,
    parts: [
      { ...trunk, pixels: [...trunk.pixels, ...joined].sort((a, b) => a - b) },
      ...loose.map((part) => ({ ...part, parent: "trunk" as const })),
    ],
    wings: fixed.test("wing") ? [] : rig.wings,
    ...isWhole &&
      { plan: rig.plan === "object" ? "object" : "blob", legs: [], hipRow: rig.skin.height },
  };
}

/** An action's beats on the fullest rig that does not tear, with a note if that is not the rig itself. */
export function soundBeats(
  action: Performance,
  rig: Rig,
  scene: Scene,
): { beats: Beat[]; notes: string[] } {
  const tearIn = (beats: readonly Beat[]): string | undefined =>
    beats.find(({ figure }) => figure?.tear)?.figure?.tear;
  const beats = action.beats(rig, scene), tear = tearIn(beats);
  if (!tear) return { beats, notes: [] };
  const actedWith = (fixed: RegExp): Beat[] =>
    action.beats(kept(rig, ["fixed", fixed.source], () => withFixed(rig, fixed)), scene);
  const { fixed, told } = STEPS.slice(0, -1).find(({ fixed }) => !tearIn(actedWith(fixed))) ??
    STEPS.at(-1)!;
  return { beats: actedWith(fixed), notes: [`In one pose ${tear}, so ${SIMPLER_RIG}: ${told}.`] };
}
