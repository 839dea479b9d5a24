import { text, truth } from "../../../base/options/fields.ts";
import type { Source } from "../source.ts";

const own = {
  video: text().optional().meta({
    path: true,
    value: "path",
    description: "Take the motion from a GIF, WebP, mp4, webm or a folder of frames",
  }),
  as_drawn: truth().optional()
    .describe("The video is finished pixel art: keep its every pixel, frame and duration"),
};

/** Motion from a GIF, an animated WebP or PNG, a movie or a folder of frames. */
export const file: Source<typeof own, Record<never, never>> = {
  label: "a video file",
  kind: "recorded",
  redraw: false,
  options: own,
  reads: {},
  async make({ sprite }, { video, as_drawn }, call) {
    const { readVideoFile } = await import("./clip_file.ts");
    const clip = await readVideoFile(video!, call);
    return { ...clip, sprite, asDrawn: as_drawn ? {} : undefined };
  },
};
