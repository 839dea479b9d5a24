// What jobs give a model, with no server and nothing run.

import { count } from "../base/phrases.ts";
import { dollars, totalPrice } from "../comfy/paid/budget.ts";
import type { Job, Upload } from "../comfy/server.ts";
import { digestImage } from "../comfy/cache/cache.ts";
import { resizeNearest } from "../image/resize.ts";
import { captioned, column, playing, row, text, type View } from "./view.ts";

const SIDE = 192;
/** Wan's 16 frames a second. */
const FRAME_MS = 63;

/** Each picture that some jobs upload, once, under the title of its node; and their price. */
export function inputsView(jobs: readonly Job[]): View {
  const uploads = new Map(
    jobs.flatMap(({ images, graph }) =>
      Object.entries(images).map(([id, image]) => {
        const key = `${digestImage(image)} ${image.frames?.length}`;
        return [key, uploadView(graph[id]._meta?.title ?? id, image)] as const;
      })
    ),
  );
  const price = totalPrice(jobs.map(({ price }) => price ?? 0));
  const cost = price ? ` for about ${dollars(price)}` : "";
  return column([
    text(`${jobs[0].label}: ${count(jobs.length, "job")}${cost}. No model ran.`, "title"),
    row([...uploads.values()], 12),
  ], 6);
}

function uploadView(title: string, upload: Upload): View {
  const { width, height, frames = [upload] } = upload;
  const small = frames.map((frame) =>
    resizeNearest(frame, SIDE, Math.round(SIDE * height / width))
  );
  const length = frames.length > 1 ? `, ${frames.length} frames` : "";
  return captioned(
    playing(small, small.map(() => FRAME_MS), SIDE, title),
    `${title}, ${width}×${height}${length}`,
  );
}
