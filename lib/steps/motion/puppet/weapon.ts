import type { Box, Point } from "../../../image/bitmap.ts";
import { regionsOf } from "../../../image/mask.ts";
import { type Cel, fitted, grown, merged, moved, only, trim } from "./cel.ts";
import { type Attitude, figure, restCel } from "./figure.ts";
import { type Layer, runsOf } from "./layer.ts";
import type { Rig } from "./rig.ts";
import { mend, rotateAbout } from "./warp.ts";

/** An arm and what it holds. */
interface Weapon {
  readonly pixels: Int32Array;
  /** The pixels at the cut, which the body keeps too, so that the joint never opens. */
  readonly collar: readonly number[];
  readonly root: Point;
}

/** Something long and upright ahead of the body, such as a sword, that one thin arm holds. */
function findWeapon({ face, skin, sideView, wings, legs, hipRow }: Rig): Weapon | undefined {
  if (!sideView || wings.length || legs.length > 2) return undefined;
  const { width, height, colors } = skin;
  for (let x = Math.ceil(face.x + face.width / 2); x < width - 2; x++) {
    const data = new Uint8Array(colors.length).map((_, i) => colors[i] && i % width >= x ? 1 : 0);
    for (const { pixels, ...box } of regionsOf({ width, height, data })) {
      const collar = [...pixels].filter((i) => i % width === x && colors[i - 1]);
      const rows = collar.map((i) => i / width | 0),
        top = Math.min(...rows),
        bottom = Math.max(...rows);
      const root = { x, y: Math.round((top + bottom) / 2) };
      const isArm = rows.length && bottom - top < Math.max(4, height / 6) &&
        root.y >= face.y + face.height && root.y <= hipRow;
      if (isArm && root.y - box.y > height * 0.25 && box.height > box.width * 1.3) {
        return { pixels, collar, root };
      }
    }
  }
}

const frontOf = (layer: Layer, y: number): number => runsOf(layer, y).at(-1)?.right ?? 0;

/** Returns a painter of attitudes in which the weapon, if there is one, is turned clockwise. */
export function wielding(rig: Rig, room: Box): (attitude: Attitude, degrees: number) => Cel {
  const weapon = findWeapon(rig);
  if (!weapon) return (attitude) => figure(rig, room, attitude);
  const { root, pixels, collar } = weapon, own = new Set(pixels), rest = restCel(rig);
  const arm = trim(only(rest, (i) => own.has(i)));
  const unarmed = { ...rig, skin: only(rest, (i) => !own.has(i) || collar.includes(i)) };
  const standing = trim(unarmed.skin), pivot = { x: root.x + 0.5, y: root.y + 0.5 };
  return (attitude, degrees) => {
    const body = trim(figure(unarmed, grown(room, room.width), attitude));
    const row = Math.round((root.y - standing.y) / standing.height * body.height);
    const forward = body.x + frontOf(body, row) - frontOf(unarmed.skin, root.y);
    const whole = (turn: number): Cel => {
      const swung = moved(rotateAbout(arm, pivot, turn), forward, root.y - body.y - row);
      // The blow stops at the floor.
      if (turn > 15 && swung.y + swung.height > rest.height) return whole(turn - 15);
      return mend(merged(turn > 0 ? [body, swung] : [swung, body]), rig.skin);
    };
    return fitted(room, (vigour) => vigour ? whole(degrees * vigour) : figure(rig, room, attitude));
  };
}
