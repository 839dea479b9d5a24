// How bodies other than bipeds act, by the action's name. What a plan leaves out, the row decides.

import idle from "../../../../recipes/actions/idle.json" with { type: "json" };
import type { Rig } from "../../autorig/mod.ts";
import type { Plan } from "../../parts/names.ts";
import { melting } from "../collapse.ts";
import { dropping, flying } from "../fly.ts";
import { findPole, waving } from "../objects/wave.ts";
import type { Play } from "../plays.ts";
import { crawling } from "./crawl.ts";
import { AIRBORNE, RIGID, SOFT, WHOLE, WILTING } from "./limbless.ts";
import { type Move, moving } from "./moves.ts";
import { QUADRUPED } from "./quadruped.ts";

type Plays = Readonly<Record<string, Play | undefined>>;

const played = (table: Readonly<Record<string, readonly Move[]>>): Plays =>
  Object.fromEntries(Object.entries(table).map(([name, moves]) => [name, moving(moves)]));

const whole = played(WHOLE), soft = { ...whole, ...played(SOFT) };

/** A rigid thing's moves, unless it is a flag, which waves on its pole instead. */
const unlessFlag = (moves: readonly Move[]): Play => (rig, scene) =>
  (findPole(rig.skin) ? waving : moving(moves))(rig, scene);

/** A blob more than this many times as tall as wide is no jelly, and falls over. A shell ends on its back. */
const UPRIGHT = 1.15;

const meltsOrTopples: Play = (rig, scene) => {
  const { skin: { width, height }, traits } = rig;
  const moves = RIGID.collapse.map((move: Move) =>
    traits.shelled && move.turn ? { ...move, turn: 2 * move.turn } : move
  );
  return (traits.shelled || height > width * UPRIGHT ? moving(moves) : melting)(rig, scene);
};

const NO_LIMBS = 'A rigid thing has nothing to do that with. Try "wobbles", "hops" or "spins".';

/** The plays that take the place of a row's own, by body plan and action. */
export const CREATURES: Partial<Record<Plan, Plays>> = {
  blob: { ...soft, collapse: meltsOrTopples },
  crawler: {
    ...soft,
    walk: crawling(2),
    run: crawling(1),
    "run backward": crawling(1, -1),
    collapse: meltsOrTopples,
  },
  plant: {
    ...soft,
    walk: waving,
    run: waving,
    "run backward": waving,
    collapse: moving(WILTING),
    roll: 'A rooted plant stays where it is. Try "sways".',
  },
  flier: {
    ...whole,
    ...played(AIRBORNE),
    idle: flying,
    walk: flying,
    collapse: dropping,
    crouch: 'A body in the air has nothing to crouch on. Try "lands" or "blocks".',
    swim: 'Its wings would only beat as they do in the air. Try "flies slowly".',
  },
  quadruped: {
    ...whole,
    ...QUADRUPED,
    idle,
    climb: 'It would need to be drawn from above. Try "walks", and turn the frames in the engine.',
  },
  robed: {
    climb: 'The robe hides the legs that would find the rungs. Try "floats".',
    swim: 'The robe hides the legs that would kick. Try "floats".',
  },
  object: {
    ...whole,
    ...played(RIGID),
    idle: unlessFlag(RIGID.idle),
    wobble: unlessFlag(RIGID.wobble),
    fly: unlessFlag(RIGID.fly),
    "run backward": moving(RIGID.run.toReversed()),
    crouch: NO_LIMBS,
    climb: NO_LIMBS,
    swim: 'A rigid thing cannot swim. Try "floats".',
    block: NO_LIMBS,
  },
};

/** What a body without legs does in place of a gait. */
const LEGLESS: Partial<Record<Plan, string>> = {
  flier: "flies",
  object: "rocks",
  blob: "bounces along",
  crawler: "crawls",
  plant: "sways where it is rooted",
};

/** Says so if a body does less than an action's name promises. */
export function standInNotes(action: string, { plan, wings, traits }: Rig): string[] {
  if (traits.needs === "wings" && action === "fly" && !wings.length) {
    return [
      "The puppet found no wings, so the body hovers. If it has some, give them with --rig wings=x,y,width,height.",
    ];
  }
  if (traits.needs !== "legs" || !/^(walk|run)/.test(action) || !LEGLESS[plan]) return [];
  return [
    `This body (${plan}) has no legs, so it ${LEGLESS[plan]}. If it has some, add --rig legs=2.`,
  ];
}
