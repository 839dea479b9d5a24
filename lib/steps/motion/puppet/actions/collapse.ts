import { range } from "../../../../base/numbers.ts";
import type { Box } from "../../../../image/bitmap.ts";
import { colorAt, pointOf, regionsWhere } from "../layer.ts";
import type { Action, Beat, Scene } from "../pose.ts";
import { type Cel, fitted, moved, showing, slideInto } from "../render/cel.ts";
import { deform, restCel, sizeOf } from "../render/deform.ts";
import { remap, rotate, scale } from "../render/warp.ts";
import type { Rig } from "../rig/mod.ts";

/** Whether the body is a squat, legless mass that rests on a broad base. */
function isBlob({ legs, wings, skin: { width, height, colors } }: Rig): boolean {
  const filled = (from: number): number =>
    colors.subarray(from * width).filter(Boolean).length / (width * (height - from));
  return !legs.length && !wings.length && height <= width * 1.15 && filled(0) > 0.62 &&
    filled(Math.floor(height * 0.8)) > 0.55;
}

/** The box around the largest mass that is left when limbs, tails and props are eroded. */
function bulkOf({ skin }: Rig): Box {
  const { width, height } = skin;
  const depth = Math.max(1, Math.round(Math.min(width, height) / 10));
  const steps = [-depth, 0, depth];
  const [bulk] = regionsWhere(skin, (i) => {
    const { x, y } = pointOf(skin, i);
    return steps.every((dy) => steps.every((dx) => colorAt(skin, x + dx, y + dy)));
  });
  return bulk ?? { x: 0, y: 0, width, height };
}

/** The fall in degrees: backward, unless a prop would hold it up. A long body ends belly up. */
function finalTurn(rig: Rig): number {
  const bulk = bulkOf(rig), ahead = rig.skin.width - bulk.x - bulk.width;
  const long = bulk.width > 1.3 * bulk.height && rig.skin.width >= rig.skin.height * 0.9;
  if (rig.legs.length > 2 || long) return -180;
  return bulk.x - ahead > bulk.width * 0.6 ? 90 : -90;
}

/** Presses a brim, a plume or ears flat, so that the body itself lies on the floor. */
function settled(cel: Cel): Cel {
  const { width, height, colors } = cel;
  const filled = range(0, height).map((y) =>
    colors.subarray(y * width, (y + 1) * width).filter(Boolean).length
  );
  const broad = Math.max(...filled) * 0.5,
    under = filled.findLastIndex((count) => count >= broad) + 1;
  const kept = Math.ceil((height - under) * 0.4);
  if (height - under < 3) return cel;
  return remap(cel, cel, (x, y) => {
    const u = x - cel.x, v = y - cel.y;
    const row = v < under ? v : under - 1 + Math.round((v - under + 1) * (height - under) / kept);
    return u >= 0 && u < width ? row * width + u : -1;
  });
}

function melt(rig: Rig, { room, manner: { size, weight } }: Scene): Beat[] {
  const { width, height } = rig.skin, flattest = Math.min(0.72, 0.6 * size ** 0.5 + 0.06 * weight);
  const sunk = (share: number, hold: number): Beat => {
    const lost = Math.min(flattest * share, Math.max(0, 1 - 4 / height)),
      base = { x: width / 2, y: height };
    return showing(
      hold,
      fitted(room, (strength) => scale(restCel(rig), base, 1 + 0.7 * lost * strength, 1 - lost)),
    );
  };
  return [
    showing(2, deform(rig, room, { stretch: 0.18 * size, bend: -0.1 })),
    showing(1, deform(rig, room, { stretch: -0.08, bend: 0.1 })),
    showing(2, deform(rig, room, { stretch: 0.05, bend: 0.04 })),
    sunk(0.3, 1),
    sunk(0.65, 1),
    sunk(1.05, 2),
    sunk(0.82, 2),
    sunk(1, 4),
  ];
}

function topple(rig: Rig, { room, manner: { size, weight } }: Scene): Beat[] {
  const { width, height } = rig.skin, turn = finalTurn(rig), way = Math.sign(turn);
  const bounce = Math.max(1, sizeOf(rig) * 0.1 * size * (1 - 0.6 * weight));
  const grounded = (cel: Cel, share: number, up: number): Cel => {
    const middle = width / 2 + way * height * 0.2 * size * share;
    return moved(cel, middle - cel.x - cel.width / 2, cel.y + cel.height - height + up);
  };
  const turned = (share: number, up: number): Cel =>
    fitted(room, (strength) => {
      // Without room for the diagonal, it keeps nearer to a quarter turn.
      const square = 90 * Math.round(turn * share / 90);
      const cel = rotate(restCel(rig), square + (turn * share - square) * strength);
      return grounded(cel, Math.min(1, share), up);
    });
  const lying = slideInto(grounded(settled(turned(1, 0)), 1, 0), room),
    floor = { x: lying.x + lying.width / 2, y: height };
  const squashed = grounded(scale(lying, floor, 1, 0.86 - 0.07 * weight), 1, 0);
  const leap = turn === -180 ? bounce : 0;
  return [
    showing(2, deform(rig, room, { stretch: 0.08, bend: way * 0.16 * size, forward: way * 0.05 })),
    showing(1, deform(rig, room, { stretch: -0.06, bend: -way * 0.05, forward: way * 0.05 })),
    showing(3, deform(rig, room, { stretch: -0.15 - 0.05 * weight, bend: -way * 0.13 * size })),
    showing(leap ? 1 : 2, turned(0.25, leap)),
    showing(1, turned(leap ? 0.5 : 0.59, leap)),
    ...leap ? [showing(1, turned(0.8, leap))] : [],
    showing(1, squashed),
    showing(2, fitted(room, (strength) => grounded(rotate(lying, -way * 7 * strength), 1, bounce))),
    showing(4, lying),
  ];
}

/** A stagger, a fall, a bounce and stillness. A blob melts flat instead. */
export const collapse: Action = {
  name: "collapse",
  mode: "once",
  words:
    /^((collaps|toppl|crumpl)(e[sd]?|ing)|die[sd]?|dying|death|dead|(faint|melt|slump)(s|ed|ing)?|perish(es|ed|ing)?|defeated|killed|slain)$/,
  covers:
    /^(stagger(s|ing)?|falls?|over|back(wards?)?|l(ies?|ying)|flat|onto|into|puddle|heap|motionless)$/,
  beats: (rig, scene) => [{ pose: {}, hold: 3 }, ...(isBlob(rig) ? melt : topple)(rig, scene)],
};
