import type { CallOptions } from "../../../base/progress.ts";
import { type Bitmap, createBitmap } from "../../../image/bitmap.ts";
import { type Clip, previewFactor } from "../clip.ts";
import { cutShort } from "./cut_short.ts";
import { endedEarly, ffmpeg, undecodable, VIDEO_STREAM } from "./ffmpeg.ts";
import { checkFrameCount, MOST_FRAMES } from "./limits.ts";
import { type Movie, probe, timingOf } from "./probe.ts";

/** Reads a movie through ffmpeg: previews now, and full frames when they are asked for. */
export async function readMovie(path: string, options: CallOptions): Promise<Omit<Clip, "files">> {
  const movie = await probe(path, options.signal);
  const factor = previewFactor(movie);
  const width = Math.max(1, Math.floor(movie.width / factor));
  const height = Math.max(1, Math.floor(movie.height / factor));
  const small = { ...movie, width, height };
  // Some files hold more frames than packets, so decoding too stops one frame past the limit.
  const { frames: previews, cut } = await decode(
    small,
    scale(small, "area"),
    MOST_FRAMES + 1,
    options.signal,
  );
  checkFrameCount(path, previews.length, `over ${MOST_FRAMES}`);
  return {
    kind: "clip",
    source: "video",
    ...timingOf(movie, previews.length, cut),
    width: movie.width,
    height: movie.height,
    previews,
    notes: cut ? [cutShort(path, previews.length)] : [],
    async frames(indices) {
      const wanted = [...new Set(indices)].sort((a, b) => a - b);
      const select = `select='${anyOf(wanted)}',${scale(movie, "bicubic")}`;
      const { frames } = await decode(movie, select, wanted.length);
      return indices.map((index) => frames[wanted.indexOf(index)]);
    },
  };
}

/** An expression that is true for these frames, as a tree since ffmpeg limits its depth. */
function anyOf(frames: readonly number[]): string {
  if (frames.length === 1) return `eq(n,${frames[0]})`;
  const half = frames.length >> 1;
  return `(${anyOf(frames.slice(0, half))}+${anyOf(frames.slice(half))})`;
}

/** The filter that gives frames their size, and turns them into RGB. */
function scale({ width, height, matrix }: Movie, method: "area" | "bicubic"): string {
  const flags = `${method}+full_chroma_int+accurate_rnd`;
  return `scale=${width}:${height}:in_color_matrix=${matrix}:flags=${flags}`;
}

async function decode(
  { path, input, width, height }: Movie,
  filter: string,
  most: number,
  signal?: AbortSignal,
): Promise<{ frames: Bitmap[]; cut: boolean }> {
  const frames: Bitmap[] = [];
  let frame = createBitmap(width, height), filled = 0;
  // One frame a second in and out, so that ffmpeg neither drops nor repeats any.
  const args = [
    ...[...input, "-map", `0:${VIDEO_STREAM}`, "-vf", `${filter},setpts=N/TB`, "-r", "1"],
    ...["-frames:v", String(most), "-f", "rawvideo", "-pix_fmt", "rgba", "-"],
  ];
  const run = await ffmpeg(path, args, (chunk) => {
    for (let at = 0; at < chunk.length;) {
      const part = chunk.subarray(at, at + frame.data.length - filled);
      frame.data.set(part, filled);
      at += part.length;
      filled += part.length;
      if (filled < frame.data.length) continue;
      frames.push(frame);
      frame = createBitmap(width, height);
      filled = 0;
    }
  }, signal);
  if (!run.ok || !frames.length) throw undecodable(path, run);
  return { frames, cut: endedEarly(run) };
}
