import { seededRandom } from "../../../base/random.ts";
import { type Bitmap, packedPixels, type Point } from "../../../image/bitmap.ts";
import { closeOutline, colorAt, createLayer, type Layer } from "./layer.ts";
import type { Scene } from "./pose.ts";
import type { Rig } from "./rig.ts";

const PIECES = 7;

/** A piece of the skin around `from`, outlined, and turned by some quarter turns. */
function cutPiece(skin: Layer, from: Point, radius: number, turns: number): Layer {
  const half = Math.ceil(radius) + 1, piece = createLayer(2 * half + 1, 2 * half + 1);
  for (let v = 1 - half; v < half; v++) {
    for (let u = 1 - half; u < half; u++) {
      const [dx, dy] = [[u, v], [v, -u], [-u, -v], [-v, u]][turns % 4];
      const color = colorAt(skin, from.x + dx, from.y + dy);
      if (!color || Math.abs(dx - 0.4) * 0.8 + Math.abs(dy - 0.4) > radius) continue;
      const to = (v + half) * piece.width + u + half;
      piece.colors[to] = color;
      piece.inks[to] = skin.inks[(from.y + dy) * skin.width + from.x + dx];
    }
  }
  return closeOutline(piece);
}

/** Pieces of the sprite that are thrown out, tumble and burn away. Returns their painter. */
export function createDebris(
  { skin }: Rig,
  { seed, room }: Scene,
): (frame: Bitmap, origin: Point, time: number) => void {
  const random = seededRandom(seed + 1), size = Math.sqrt(skin.width * skin.height);
  const outlined = skin.inks.some(Boolean);
  const solid = [...skin.colors.keys()].filter((i) => outlined ? skin.inks[i] : skin.colors[i])
    .map((i) => ({ x: i % skin.width, y: i / skin.width | 0 }));
  const pieces = Array.from({ length: solid.length ? PIECES : 0 }, (_, i) => {
    const angle = (i + random() * 0.6) / PIECES * 2 * Math.PI;
    const aim = { x: Math.cos(angle), y: Math.sin(angle) };
    const miss = ({ x, y }: Point): number =>
      Math.hypot(x - skin.width * (0.5 + aim.x * 0.27), y - skin.height * (0.5 + aim.y * 0.27));
    const from = solid.reduce((best, point) => miss(point) < miss(best) ? point : best);
    return { aim, from, radius: Math.max(1.4, size * (0.095 + random() * 0.05)), spin: i % 2 };
  });
  return (frame, origin, time) => {
    if (time === 0 || time > 0.85) return;
    for (const { aim, from, radius, spin } of pieces) {
      const turns = Math.round(time * 5) * (spin ? 1 : 3);
      const piece = cutPiece(skin, from, Math.max(1, radius * (1.1 - time ** 2)), turns);
      const out = 1 - 0.7 * (1 - time) ** 4, down = aim.y * out * 0.8 + time * (2 * time - 1.1);
      if (Math.abs(down) > 1) continue;
      const left = Math.round(room.x + (room.width - piece.width) * (1 + aim.x * out) / 2);
      const top = Math.round(room.y + (room.height - piece.height) * (1 + down) / 2);
      if (piece.width > Math.min(room.width, room.height)) continue;
      const pixels = packedPixels(frame), first = (origin.y + top) * frame.width + origin.x + left;
      piece.colors.forEach((color, i) => {
        if (color) pixels[first + (i / piece.width | 0) * frame.width + i % piece.width] = color;
      });
    }
  };
}
