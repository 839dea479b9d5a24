import type { Bitmap } from "../../lib/image/bitmap.ts";
import { fit } from "./image_nodes.ts";
import type { NodeTable } from "./node.ts";
import { sway } from "./stand_ins.ts";

/** A stand-in video. It is shorter and smaller than any that is sold, to keep the tests quick. */
function video([start]: Bitmap[], seed = 0): unknown[] {
  return [sway(fit(start, { width: 192, height: 192 }), 33, seed)];
}

type Inputs = { image: Bitmap[]; start_frame: Bitmap[]; seed?: number };

/** The partner nodes, which call nothing here. A VIDEO is its frames. */
export const HOSTED_NODES: NodeTable = {
  ByteDanceImageToVideoNode: ({ image, seed }: Inputs) => video(image, seed),
  LumaRay32ImageToVideoNode: ({ start_frame, seed }: Inputs) => video(start_frame, seed),
  KlingStartEndFrameNode: ({ start_frame }: Inputs) => video(start_frame),
  // The stand-in video counts as 2 frames a second, so that it outlasts the longest order.
  "Video Slice"(
    { video, start_time, duration }: { video: Bitmap[]; start_time: number; duration: number },
  ) {
    return [video.slice(start_time * 2, duration ? (start_time + duration) * 2 : undefined)];
  },
  GetVideoComponents: ({ video }: { video: Bitmap[] }) => [video, null, 24, 8],
};
