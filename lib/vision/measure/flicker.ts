import { type Bitmap, packedPixels } from "../../image/bitmap.ts";
import { contrast } from "./change.ts";

/** How far, in pixels, a detail is followed from one frame to the next. */
const REACH = 2;

/**
 * How much each pixel flickers, row by row: the share of the frames in which it shows a speck,
 * weighed by the speck's contrast. A speck is a pixel unlike the frames before and after that no
 * motion explains: all around it is at rest, or it is a lone dot that neither frame has nearby.
 */
export function flickerMap(frames: readonly Bitmap[], loop: boolean): Float32Array {
  const { width, height } = frames[0], map = new Float32Array(width * height);
  const poses = frames.map(packedPixels), count = poses.length;
  if (count < 2) return map;
  const dots = poses.map((pose) => dotsOf(pose, width, height));
  poses.forEach((now, t) => {
    const before = t ? t - 1 : loop ? count - 1 : 1;
    const after = t < count - 1 ? t + 1 : loop ? 0 : t - 1;
    const last = poses[before], next = poses[after];
    for (let i = 0; i < now.length; i++) {
      if (now[i] === last[i] || now[i] === next[i]) continue;
      const x = i % width, y = (i - x) / width;
      let stirred = 0, followed = false;
      for (let v = Math.max(0, y - REACH); v <= y + REACH && v < height; v++) {
        for (let u = Math.max(0, x - REACH); u <= x + REACH && u < width; u++) {
          const j = v * width + u, beside = Math.abs(u - x) < 2 && Math.abs(v - y) < 2;
          if (beside && j !== i && (now[j] !== last[j] || now[j] !== next[j])) stirred++;
          followed ||= last[j] === now[i] && dots[before][j] > 0 ||
            next[j] === now[i] && dots[after][j] > 0;
        }
      }
      const calm = stirred <= (followed ? 0 : 1);
      if (calm && last[i] === next[i]) map[i] += contrast(now[i], last[i]) / count;
      else if (!followed) map[i] += dots[t][i] / count;
    }
  });
  return map;
}

/** For each pixel, how far it stands out from the likest of the eight around it. */
function dotsOf(pixels: Uint32Array, width: number, height: number): Float32Array {
  const dots = new Float32Array(pixels.length);
  for (let i = 0; i < pixels.length; i++) {
    const x = i % width, y = (i - x) / width;
    if (x && pixels[i] === pixels[i - 1]) continue;
    let least = 1;
    for (let v = y - 1; v <= y + 1 && least; v++) {
      for (let u = x - 1; u <= x + 1; u++) {
        if (u === x && v === y) continue;
        const inside = u >= 0 && v >= 0 && u < width && v < height;
        least = Math.min(least, contrast(pixels[i], inside ? pixels[v * width + u] : 0));
      }
    }
    dots[i] = least;
  }
  return dots;
}
