import { type Box, createBitmap } from "../../../../image/bitmap.ts";
import { createBlast } from "../blast.ts";
import { fitted, showing } from "../cel.ts";
import { createDebris } from "../debris.ts";
import { flashed } from "../effects.ts";
import { figure, posedCel } from "../figure.ts";
import type { Action, Beat } from "../pose.ts";
import type { Rig } from "../rig.ts";

/** The space that the fireball would like. */
function extent({ skin: { width, height } }: Rig, size: number): Box {
  const radius = Math.max(width, height) * 0.72 * size + 1;
  const x = Math.floor(width / 2 - radius), y = Math.floor(height / 2 - radius);
  return { x, y, width: width - 2 * x, height: height - y + Math.min(-y, Math.ceil(radius / 4)) };
}

/** The body cringes, swells and flashes; then a fireball, flying pieces and smoke that clears. */
export const explode: Action = {
  name: "explode",
  mode: "once",
  words:
    /^((explod|detonat)(e[sd]?|ing)|explosions?|(burst|shatter|blast|erupt)(s|ed|ing)?|pop(s|ped|ping)?|blowup|(ka)?boom)$/,
  covers:
    /^(fire(ball)?|ball|fiery|flames?|smoke|puffs?|clouds?|sparks?|flash(es|ing)?|debris|pieces|bits|fragments|into|apart|bright|clears?|fad(es?|ing)|away|nothing)$/,
  tempo: 1.2,
  beats(rig, scene): Beat[] {
    const wanted = extent(rig, scene.manner.size), { room, manner } = scene;
    const x = Math.max(wanted.x, room.x), y = Math.max(wanted.y, room.y);
    const width = Math.min(wanted.x + wanted.width, room.x + room.width) - x;
    const height = Math.min(wanted.y + wanted.height, room.y + room.height) - y;
    const within = { ...scene, room: { x, y, width, height } };
    const blast = createBlast(within), debris = createDebris(rig, within);
    const swollen = fitted(room, (vigour) => {
      const more = 2 * Math.round(rig.unit * vigour);
      return posedCel(rig, { taller: more, wider: more });
    });
    const burning = [0, 0.14, 0.3, 0.46, 0.62, 0.78, 0.92].map((time, i): Beat => ({
      pose: {},
      hold: i < 2 ? 1 : 2,
      effect(figure, origin) {
        const frame = createBitmap(figure.width, figure.height);
        blast.draw(frame, origin, time);
        debris(frame, origin, time);
        return frame;
      },
    }));
    return [
      { pose: {}, hold: 3 },
      showing(room, 2, figure(rig, room, { stretch: -0.18 - 0.07 * manner.weight })),
      showing(room, 1, figure(rig, room, { stretch: 0.12 })),
      showing(room, 1, flashed(swollen, { core: blast.hottest, edge: blast.hottest })),
      ...burning,
      showing(room, 3),
    ];
  },
};
