// The effects that a key may name. Each finds its place from the posed figure and the view.

import { range } from "../../base/numbers.ts";
import type { Point } from "../../image/bitmap.ts";
import { gap } from "../../image/points.ts";
import type { Rig } from "../autorig/mod.ts";
import type { Effect, Moment } from "../pose.ts";
import { boxAround, type Cel, centreOf, grown, paintCel } from "./cel.ts";
import { flashed, type Glow, glowOf, sparkle } from "./effects.ts";

/** What effects are laid out by. Lengths are in pixels. */
interface Setting {
  readonly body: Cel;
  /** The length that effects are measured in. */
  readonly size: number;

  readonly ahead: Point;
  /** The point of the weapon or else the leading hand, if the body has either. */
  readonly hand?: Point;
  /** Where a blow or a shot leaves the figure. */
  readonly muzzle: Point;
  readonly cold: Glow;
  readonly warm: Glow;
}

/** The way that a figure acts: right, down the picture from the front, up it from behind. */
export function aheadOf({ sideView, view }: Rig): Point {
  return sideView ? { x: 1, y: 0 } : { x: 0, y: view === "back" ? -1 : 1 };
}

function settingOf({ rig, scene, now: { cel: body, bones } }: Moment): Setting {
  const ahead = aheadOf(rig);
  const weapon = bones.held ?? bones.left_held;
  const arm = rig.sideView ? bones.left_arm ?? bones.right_arm : bones.right_arm ?? bones.left_arm;
  const hand = (weapon ?? arm)?.tip, middle = centreOf(body);
  const muzzle = rig.sideView
    ? { x: body.x + body.width, y: hand?.y ?? body.y + body.height * 0.6 }
    : { x: (weapon && hand?.x) ?? middle.x, y: ahead.y < 0 ? body.y : body.y + body.height - 1 };
  return {
    body,
    size: rig.skin.height * scene.manner.size ** 0.6,
    ahead,
    hand,
    muzzle,
    cold: glowOf("cold", scene.key),
    warm: glowOf("warm", scene.key),
  };
}

const along = (from: Point, way: Point, far: number): Point => ({
  x: from.x + way.x * far,
  y: from.y + way.y * far,
});

/** A ball, lit from within. */
function ball(at: Point, radius: number, { core, edge }: Glow): Cel {
  const x = Math.round(at.x), y = Math.round(at.y), reach = Math.max(1, radius);
  return paintCel(grown(boxAround({ x, y }), reach), (u, v) => {
    const out = Math.hypot(u - x, v - y);
    return out > reach ? 0 : out > reach - Math.max(1, reach / 3) ? edge : core;
  });
}

/** A level or upright dart from `tail`, which is widest near its head. */
function dart(tail: Point, way: Point, length: number, girth: number, { core, edge }: Glow): Cel {
  const x = Math.floor(tail.x) + 0.5, y = Math.floor(tail.y) + 0.5;
  return paintCel(grown(boxAround({ x, y }), length + girth), (u, v) => {
    const share = ((u - x) * way.x + (v - y) * way.y) / length;
    const out = Math.abs((u - x) * way.y + (v - y) * way.x);
    if (share < 0 || share > 1 || out > girth * Math.sin(Math.PI * share ** 1.6)) return 0;
    return share < 0.3 || out > girth * 0.6 ? edge : core;
  });
}

/** The trail of a swing, between shares of its sweep, and `depth` of its radius thick. */
function smear(from: number, to: number, depth: number): Effect {
  return (moment) => {
    const { body, size, ahead, hand, cold } = settingOf(moment), { rig, now, scene } = moment;
    const middle = centreOf(body), floor = rig.skin.height;
    const weapon = now.bones.held ?? now.bones.left_held;
    const isLeft = ((rig.parts.find(({ name }) => /held/.test(name))?.joint.x) ?? 0) < middle.x;
    // From the side it sweeps down; head on, across from the weapon's side.
    const across = ahead.x ? { x: 0, y: 1 } : { x: isLeft ? 1 : -1, y: 0 };
    const centre = ahead.x
      ? { x: middle.x, y: floor - size * 0.52 }
      : { x: middle.x, y: body.y + body.height * (ahead.y > 0 ? 0.62 : 0.42) };
    const point = weapon && hand ? gap(hand, centre) + 2 : 0;
    const reach = ahead.x
      ? Math.max(point, body.x + body.width - centre.x + size * (weapon ? 0.22 : 0.3))
      : size * 0.6;
    const span = size * (ahead.x ? 0.6 : 0.66), thickest = depth * (1 + 0.3 * scene.manner.weight);
    const trail = paintCel(
      grown(boxAround(centre), Math.max(reach, span)),
      (x, y) => {
        const dx = x - centre.x, dy = y - centre.y;
        const u = (dx * ahead.x + dy * ahead.y) / reach, v = (dx * across.x + dy * across.y) / span;
        const share = (Math.atan2(v, u) / Math.PI + 0.5 - from) / (to - from);
        const inside = 1 - Math.hypot(u, v);
        if (inside < 0 || share <= 0 || share >= 1 || ahead.x && y > floor) return 0;
        // It is fattest just behind the blade, and never so thin that it breaks up.
        const thick = Math.max(
          1.1 / Math.min(reach, span),
          thickest * Math.sin(Math.PI * share ** 1.5),
        );
        return inside > thick ? 0 : inside > thick * 0.66 || share < 0.18 ? cold.edge : cold.core;
      },
    );
    return ahead.y > 0 ? [body, trail] : [trail, body];
  };
}

/** An effect from drawings that lie over the figure, or from behind, beyond it. */
function inFront(draw: (setting: Setting, moment: Moment) => Cel[]): Effect {
  return (moment) => {
    const setting = settingOf(moment), cels = draw(setting, moment);
    return setting.ahead.y < 0 ? [...cels, setting.body] : [setting.body, ...cels];
  };
}

/** An effect from drawings that lie behind the figure. */
function behind(draw: (setting: Setting, moment: Moment) => Cel[]): Effect {
  return (moment) => {
    const setting = settingOf(moment);
    return [...draw(setting, moment), setting.body];
  };
}

/** Puffs on the floor to either side, `out` of the size from the feet. */
function dust(out: number, radius: number): Effect {
  return behind(({ body, size, cold }, { rig }) => {
    const middle = centreOf(body).x, half = Math.min(body.width / 2, size * 0.4);
    return [-1, 1].flatMap((way) =>
      [1, 0.6].map((share, i) => {
        const r = Math.max(1, size * radius * share);
        const x = middle + way * (half + size * out + i * 2.2 * r);
        return ball({ x, y: rig.skin.height - Math.ceil(r) }, r, cold);
      })
    );
  });
}

/** Stars in a ring. */
function stars(at: Point, radius: number, length: number, count: number, glow: Glow): Cel[] {
  return range(0, count).map((i) => {
    const turn = 2 * Math.PI * (i + 0.3) / count;
    return sparkle(along(at, { x: Math.cos(turn), y: Math.sin(turn) }, radius), length, glow);
  });
}

/** Where magic gathers: at the raised hand or weapon, clear of the face. */
function focusOf({ body, hand, size, ahead, muzzle }: Setting, { now }: Moment): Point {
  if (hand && (now.bones.held ?? now.bones.left_held)) return hand;
  return ahead.x
    ? { x: muzzle.x + size * 0.1, y: body.y + body.height * 0.35 }
    : { x: centreOf(body).x, y: body.y - size * 0.1 };
}

/** Lines of motion that trail behind the figure. */
function speedLines({ body, size, cold, ahead: way }: Setting): Cel[] {
  const middle = centreOf(body), back = (way.x ? body.width : body.height) * 0.4;
  const places = way.x ? [-0.25, 0.05, 0.32] : [-0.55, 0.55];
  return places.map((place, i) => {
    const length = size * (i % 2 ? 0.5 : 0.32);
    const line = along(middle, { x: way.y, y: way.x }, place * (way.x ? body.height : body.width));
    const tail = along(line, way, -length - (way.x ? back : back / 3));
    return dart(tail, way, length, size / 50, cold);
  });
}

/** The effects, by the name that a key gives. */
export const EFFECTS: Readonly<Record<string, Effect>> = {
  "smear": smear(0.02, 0.8, 0.42),
  "fading smear": smear(0.6, 0.98, 0.2),
  "streak": inFront(({ muzzle, ahead, size, cold }) => [
    dart(along(muzzle, ahead, -size * 0.08), ahead, size * 0.4, Math.max(1.2, size * 0.07), cold),
  ]),
  "muzzle flash": inFront(({ muzzle, ahead, size, warm }) => [
    sparkle(along(muzzle, ahead, size * 0.1), Math.max(2, size * 0.17), warm),
  ]),
  "shot": inFront((_, moment) => {
    // It left before the recoil threw the hand up.
    const { muzzle, ahead, size, warm } = settingOf({ ...moment, now: moment.before });
    const tail = along(muzzle, ahead, size * 0.06);
    return [dart(tail, ahead, size * 0.3, Math.max(1.2, size * 0.06), warm)];
  }),
  "gathering": inFront((setting, moment) =>
    stars(focusOf(setting, moment), setting.size * 0.17, setting.size * 0.04, 3, setting.cold)
  ),
  "orb": inFront((setting, moment) => [
    ball(focusOf(setting, moment), Math.max(2, setting.size * 0.11), setting.cold),
  ]),
  "burst": inFront(({ muzzle, ahead, size, cold }) => [
    sparkle(along(muzzle, ahead, size * 0.1), Math.max(3, size * 0.24), cold),
  ]),
  "sparks": inFront(({ muzzle, ahead, size, cold }) =>
    stars(along(muzzle, ahead, size * 0.14), size * 0.19, size * 0.06, 5, cold)
  ),
  "clash": inFront(({ body, muzzle, ahead, size, warm }) => {
    const at = ahead.x
      ? { x: muzzle.x, y: body.y + body.height * 0.45 }
      : { x: centreOf(body).x, y: ahead.y < 0 ? body.y - 1 : body.y + body.height * 0.7 };
    return [sparkle(at, Math.max(2, size * 0.2), warm)];
  }),
  "flash": (moment) => {
    const { body, size, ahead, warm } = settingOf(moment);
    const at = { x: body.x + body.width, y: body.y + body.height * (ahead.x ? 0.42 : 0.2) };
    return [flashed(body, warm), sparkle(at, Math.max(2, size * 0.2), warm)];
  },
  "dust": dust(0.02, 0.1),
  "settling dust": dust(0.14, 0.06),
  "speed lines": behind(speedLines),
  "bubbles": behind(({ body, size, cold }, { phase }) =>
    [0, 0.5].map((lag, i) => {
      const age = (phase + lag) % 1, x = body.x + body.width + size * 0.06 * (i - age);
      return ball({ x, y: body.y + size * (0.2 - 0.4 * age) }, size * 0.07 * age, cold);
    })
  ),
};
