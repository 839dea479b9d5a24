import { clamp } from "../../../../base/numbers.ts";
import type { Box } from "../../../../image/bitmap.ts";
import { type Layer, only, runsOf } from "../layer.ts";
import type { Action, Beat, Scene } from "../pose.ts";
import { type Cel, fitted, grown, merged, moved, showing, trim } from "../render/cel.ts";
import { deform, type Deformation, restCel, sizeOf } from "../render/deform.ts";
import { crescent, flashed, glowOf, sparkle, type Swing } from "../render/effects.ts";
import { mend, rotate, rotateAbout } from "../render/warp.ts";
import { findWeapon } from "../rig/appendages.ts";
import type { Rig } from "../rig/mod.ts";

const frontOf = (layer: Layer, y: number): number => runsOf(layer, y).at(-1)?.right ?? 0;

/** Returns `deform` for a rig, with its weapon, if it has one, turned clockwise as well. */
function wielding(rig: Rig, room: Box): (deformation: Deformation, degrees: number) => Cel {
  const weapon = findWeapon(rig);
  if (!weapon) return (deformation) => deform(rig, room, deformation);
  const { root, region, collar } = weapon, own = new Set(region.pixels), rest = restCel(rig);
  const arm = trim(only(rest, (i) => own.has(i)));
  const unarmed = { ...rig, skin: only(rest, (i) => !own.has(i) || collar.includes(i)) };
  const standing = trim(unarmed.skin), pivot = { x: root.x + 0.5, y: root.y + 0.5 };
  return (deformation, degrees) => {
    const body = trim(deform(unarmed, grown(room, room.width), deformation));
    const row = Math.round((root.y - standing.y) / standing.height * body.height);
    const forward = body.x + frontOf(body, row) - frontOf(unarmed.skin, root.y);
    const whole = (turn: number): Cel => {
      const swung = moved(rotateAbout(arm, pivot, turn), forward, root.y - body.y - row);
      // The blow stops at the floor.
      if (turn > 15 && swung.y + swung.height > rest.height) return whole(turn - 15);
      return mend(merged(turn > 0 ? [body, swung] : [swung, body]), rig.skin);
    };
    return fitted(
      room,
      (strength) => strength ? whole(degrees * strength) : deform(rig, room, deformation),
    );
  };
}

/** Two beats of wind-up, three of the blow, and two of recovery. */
const LUNGE: readonly Deformation[] = [
  { stretch: -0.06, bend: -0.07, forward: -0.04 },
  { stretch: -0.14, bend: -0.17, forward: -0.1 },
  { stretch: 0.07, bend: 0.2, forward: 0.14, up: 0.04 },
  { stretch: -0.12, bend: 0.22, forward: 0.23 },
  { stretch: -0.06, bend: 0.13, forward: 0.21 },
  { bend: 0.05, forward: 0.11 },
  { stretch: 0.04, bend: -0.04, forward: 0.03 },
];

/** Seen from the front or the back, the body rears up to one side and comes down across itself. */
const SLAM: readonly Deformation[] = [
  { stretch: -0.1, bend: 0.05 },
  { stretch: 0.12, bend: 0.15, up: 0.1 },
  { bend: -0.07, up: 0.04 },
  { stretch: -0.2, bend: -0.16, forward: -0.05 },
  { stretch: -0.12, bend: -0.11, forward: -0.05 },
  { bend: -0.05 },
  { stretch: 0.05 },
];

/** How far a held weapon is turned in each of those beats, in degrees. */
const BLADE = [-12, -26, 45, 90, 75, 30, -8];

const SWINGS: readonly Swing[] = [
  { from: 0.02, to: 0.8, thickness: 0.5 },
  { from: 0.3, to: 0.98, thickness: 0.32 },
  { from: 0.7, to: 0.98, thickness: 0.12 },
];

function smears(rig: Rig, { room, manner, key }: Scene, [swinging, landed]: readonly Cel[]): Cel[] {
  const { width, height } = rig.skin, size = sizeOf(rig), glow = glowOf("cold", key);
  const along = rig.sideView ? Math.max(height, size) * 1.1 : width * 1.4;
  const span = Math.min(room.height, 2 * Math.round(Math.max(8, along * manner.size ** 0.6) / 2));
  const depth = Math.min(room.width, Math.round(span * (rig.sideView ? 0.6 : 0.42)));
  const swings = SWINGS.map((swing) => ({
    ...swing,
    thickness: swing.thickness * (1 + 0.3 * manner.weight),
  }));
  if (rig.sideView) {
    const tip = Math.max(
      swinging.x + swinging.width + Math.round(depth * 0.45),
      landed.x + landed.width + 2,
    );
    const front = Math.min(tip, room.x + room.width);
    const box = {
      x: front - depth,
      y: Math.max(room.y, height - span),
      width: depth,
      height: span,
    };
    return swings.map((swing) => crescent(box, swing, glow));
  }
  const bottom = Math.min(height + Math.round(depth * 0.35), room.y + room.height);
  return swings.map((swing) => {
    const cel = crescent({ x: 0, y: 0, width: depth, height: span }, swing, glow);
    // The whole ellipse turns, so each stretch of it goes to its place along the turned arc.
    const turned = { ...rotate(cel, 90), x: span - cel.y - cel.height, y: cel.x };
    return moved(turned, (width - span) / 2, depth - bottom);
  });
}

/** A held wind-up, a lunge behind a crescent smear, and a recovery. */
export const attack: Action = {
  name: "attack",
  mode: "once",
  words:
    /^((attack|kick|claw|thrust|fight|swing)(s|ed|ing)?|(slash|punch|smash|bash)(es|ed|ing)?|(strik|bit|lung|swip|slic|pounc)(es?|ing)|lunged|swiped|sliced|struck|swung|(stab|jab|chop|slam)(s|[bpm]ed|[bpm]ing)?|hits|hitting)$/,
  covers:
    /^(winds?|wind-?up|recovers?|arc|blade|axe|hammer|club|staff|fists?|out|once|enemy|back|returns?)$/,
  tempo: 1.3,
  beats(rig, scene): Beat[] {
    const { room, manner: { size, weight } } = scene, heavy = weight > 0 ? 1 : 0;
    const draw = wielding(rig, room), ahead = room.x + room.width - rig.skin.width;
    // In a tight room the smear matters more than the travel.
    const travel = clamp((ahead / sizeOf(rig) - 0.2) / 0.25, 0, 1);
    const bodies = (rig.sideView ? LUNGE : SLAM).map((
      { stretch = 0, bend = 0, forward = 0, up = 0 },
      i,
    ) =>
      draw({
        stretch: stretch * (1 + 0.4 * weight),
        bend: bend * size,
        forward: forward * size * (forward > 0 ? travel : 1),
        up: up * size * (1 - 0.6 * weight),
      }, BLADE[i])
    );
    const trail = smears(rig, scene, bodies.slice(2)),
      holds = [1, 3 + heavy, 1, 2 + heavy, 1, 2, 1];
    return [
      { pose: {}, hold: 3 },
      ...bodies.map((body, i) => {
        const cels = [body, ...trail[i - 2] ? [trail[i - 2]] : []];
        // The smear passes behind the blade, unless the body would then hide it.
        return showing(holds[i], ...rig.sideView && travel ? cels.reverse() : cels);
      }),
      { pose: {}, hold: 2 },
    ];
  },
};

/** The blow, the flight, the skid, and the way back with its overshoot. */
const KNOCK_BACK: readonly Deformation[] = [
  { stretch: 0.1, bend: -0.12, forward: -0.07 },
  { stretch: 0.05, bend: -0.22, forward: -0.17, up: 0.1 },
  { bend: -0.14, forward: -0.23, up: 0.06 },
  { stretch: -0.16, bend: 0.07, forward: -0.25 },
  { stretch: -0.07, bend: 0.1, forward: -0.15 },
  { stretch: 0.04, bend: 0.04, forward: -0.05 },
];

/** From the front or the back a knock-back would not show, so the body jolts up and shakes. */
const JOLT: readonly Deformation[] = [
  { stretch: -0.12 },
  { stretch: 0.12, bend: -0.13, forward: -0.07, up: 0.14 },
  { bend: 0.1, forward: 0.06, up: 0.09 },
  { stretch: -0.17, bend: -0.07, forward: -0.04 },
  { stretch: -0.07, bend: 0.06 },
  { stretch: 0.04 },
];

/** A flash and a spark, a knock-back, and a recovery. */
export const hit: Action = {
  name: "hit",
  mode: "once",
  words:
    /^(hit|hurt(s|ing)?|(flinch)(es|ed|ing)?|(recoil|stagger|reel)(s|ed|ing)?|winc(e[sd]?|ing)|damaged?|injured|wounded|knock-?back|knocked)$/,
  covers: /^(flash(es|ing)?|white|back(wards?)?|recovers?|pain|from|by|blow|impact)$/,
  tempo: 1.3,
  beats(rig, { room, key, manner: { size, weight } }): Beat[] {
    const thrown = size * (1 - 0.4 * weight), glow = glowOf("warm", key);
    const [struck, ...after] = (rig.sideView ? KNOCK_BACK : JOLT).map((
      { stretch = 0, bend = 0, forward = 0, up = 0 },
    ) =>
      deform(rig, room, {
        stretch: stretch * (1 + 0.4 * weight),
        bend: bend * size,
        forward: forward * thrown,
        up: up * thrown,
      })
    );
    const at = { x: rig.skin.width, y: rig.skin.height * (rig.sideView ? 0.42 : 0.2) };
    const spark = sparkle(at, Math.max(2, sizeOf(rig) * 0.2 * size), glow), holds = [2, 1, 3, 2, 1];
    return [
      { pose: {}, hold: 3 },
      showing(2, flashed(struck, glow), spark),
      ...after.map((body, i) => showing(holds[i], body)),
      { pose: {}, hold: 2 },
    ];
  },
};
