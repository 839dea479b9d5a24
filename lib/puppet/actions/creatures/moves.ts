// Actions of the whole body, for those that have no limbs to act with.

import { range } from "../../../base/numbers.ts";
import { RADIANS } from "../../../image/points.ts";
import type { Rig } from "../../autorig/mod.ts";
import type { Stance } from "../../keyframes/timeline.ts";
import { only } from "../../layer.ts";
import type { Action, Beat, Figure, Scene } from "../../pose.ts";
import { type Cel, centreOf, fitted, moved, restCel, showing } from "../../render/cel.ts";
import { figureOf } from "../../render/figure.ts";
import { aheadOf, EFFECTS } from "../../render/key_effects.ts";
import { kept } from "../../render/placing.ts";

/** One drawing of such an action, as seen from the side. Lengths are shares of the body's size. */
export interface Move {
  /** Negative squashes. */
  readonly stretch?: number;
  /** How far the top is ahead of the feet. */
  readonly bend?: number;
  readonly forward?: number;
  readonly up?: number;
  /** Degrees clockwise. */
  readonly turn?: number;
  /** The frames that it shows for, if more than one. */
  readonly hold?: number;
  readonly event?: string;
  /** The name of an effect, as in a key. */
  readonly effect?: string;
}

/** The sprite as drawn, which a one-shot sets out from.  */
export const START: Move = { hold: 3 };

/** A quick, spread downstroke and a slower, folded upstroke. */
const STROKES = [
  { lift: 1, trail: 0, spread: 1 },
  { lift: 0.45, trail: 0.35, spread: 1 },
  { lift: -0.5, trail: 0.35, spread: 1 },
  { lift: -1, trail: -0.25, spread: 0.92 },
  { lift: -0.35, trail: -0.55, spread: 0.8 },
  { lift: 0.5, trail: -0.5, spread: 0.88 },
];

/** How many degrees a body that cannot bend tilts in place of a bend of 1. */
const TILT = 90;

/** The length that movements are measured in. */
export function sizeOf({ skin }: Rig): number {
  return Math.sqrt(skin.width * skin.height);
}

/** A blob squashes fully and a body with bones by half. An object or a winged body only tilts. */
function stanceOf(rig: Rig, move: Move, stroke: number, strength: number): Stance {
  const { stretch = 0, bend = 0, turn = 0 } = move, { plan, wings, skin } = rig;
  const stiff = wings.length > 0 || plan === "object";
  const wanted = turn + (stiff ? bend * TILT : 0), square = 90 * Math.round(wanted / 90);
  const give = stiff ? 0 : plan !== "blob" ? 0.5 : skin.width >= skin.height ? 1 : 0.7;
  return {
    root: [0, 0],
    squash: -stretch * give * strength,
    angles: {
      body: square + (wanted - square) * strength,
      spine: stiff ? 0 : Math.asin(bend * strength) / RADIANS,
    },
    stroke: wings.length && strength
      ? { ...STROKES[stroke % STROKES.length], strength }
      : undefined,
  };
}

/** An action is acted twice, first to learn how much room it needs, so each shape is kept. */
function shapeOf(rig: Rig, move: Move, stroke: number, strength: number): Figure {
  const stance = stanceOf(rig, move, stroke, strength);
  return kept(rig, [stance], () => figureOf(rig, stance, { plane: "side" }));
}

/** The body in one move, on some drawing of its wing beat, as far as the room allows. */
export function posing(rig: Rig, { room }: Scene, move: Move, stroke = 0): Cel {
  return fitted(room, (strength) => shapeOf(rig, move, stroke, strength).cel);
}

/** What is rooted reaches by bending, and neither travels nor falls over. */
function rooted({ forward = 0, up = 0, turn: _, bend = 0, stretch = 0, ...rest }: Move): Move {
  return { ...rest, bend: (bend + forward) * 0.6, stretch: stretch + up / 2 };
}

/** Plays moves on any body. Seen head on, forward is down the screen, and from behind it is up. */
export function moving(moves: readonly Move[]): Action["beats"] {
  return (rig, scene): Beat[] => {
    const { size: scale, weight } = scene.manner,
      size = sizeOf(rig),
      isWinged = rig.wings.length > 0;
    const way = aheadOf(rig);
    // Wings do not wait while a pose is held.
    const frames = moves.flatMap((move) =>
      !isWinged || move === START ? [move] : range(0, move.hold ?? 1).map((i) => ({
        ...move,
        hold: 1,
        event: i ? undefined : move.event,
      }))
    );
    const strokes = STROKES.length * Math.max(1, Math.round(frames.length / STROKES.length));
    return frames.map((given, i) => {
      if (given === START) return showing(isWinged ? 1 : given.hold!, restCel(rig));
      const move = rig.plan === "plant" ? rooted(given) : given;
      const { stretch = 0, bend = 0, forward = 0, up = 0, hold = 1, event, effect } = move;
      const shaped = {
        ...move,
        stretch: stretch * (1 + 0.3 * weight) * scale ** 0.5,
        // A lean towards the viewer would not show. One with no travel is a sway, which does.
        bend: way.x || !forward ? bend * scale : 0,
      };
      const stroke = Math.floor(i * strokes / frames.length),
        shift = Math.round(way.x * forward * size * scale);
      const cel = fitted(scene.room, (strength) =>
        moved(
          shapeOf(rig, shaped, stroke, strength * (isWinged ? scale : 1)).cel,
          shift,
          (up * (1 - weight / 4) - way.y * forward * 0.6) * size * scale,
        ));
      // Effects leave from the hand. In its place comes whatever reaches furthest forward: the mouth.
      const tip = centreOf(isWinged ? cel : only(cel, (i) => i % cel.width >= cel.width - 2));
      const { tear } = shapeOf(rig, shaped, stroke, isWinged ? scale : 1);
      const figure = { cel, tear, bones: { right_arm: { joint: tip, tip } } };
      const moment = { rig, scene, now: figure, before: figure, age: 0, phase: i / frames.length };
      return { cels: effect ? EFFECTS[effect](moment) : [cel], hold, event, figure, shift };
    });
  };
}
