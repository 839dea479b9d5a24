import { Buffer } from "node:buffer";
import { extname, resolve } from "node:path";
import { InputError } from "../../../base/errors.ts";
import { ascending, sum } from "../../../base/numbers.ts";
import type { CallOptions } from "../../../base/progress.ts";
import { type Bitmap, type Box, createBitmap } from "../../../image/bitmap.ts";
import { Pager } from "../../../image/paging.ts";
import { type Clip, type ClipFacts, FOOTAGE, previewFactor } from "../clip.ts";
import {
  endedEarly,
  ffmpeg,
  ffprobe,
  inputArguments,
  MOVIE_ADVICE,
  undecodable,
  VIDEO_STREAM,
} from "./ffmpeg.ts";
import {
  checkFrameCount,
  checkMovieSize,
  cutShort,
  MOST_FRAMES,
  MOST_MOVIE_SIDE,
} from "./limits.ts";
import { type Snapshot, snapshots } from "./snapshot.ts";

/** Reads a movie through ffmpeg: previews now, and full frames when they are asked for. */
export async function readMovie(path: string, options: CallOptions): Promise<Clip> {
  const movie = await probe(path, options.signal);
  const read = await snapshots()(path, "video");
  const factor = previewFactor(movie);
  const width = Math.max(1, Math.floor(movie.width / factor));
  const height = Math.max(1, Math.floor(movie.height / factor));
  const small = { ...movie, width, height };
  // Some files hold more frames than packets, so decoding too stops one frame past the limit.
  const { frames: previews, cut } = await decode(
    small,
    scale(small, "area"),
    MOST_FRAMES + 1,
    { signal: options.signal, pager: new Pager() },
  );
  checkFrameCount(path, previews.length, `over ${MOST_FRAMES}`);
  return {
    kind: "clip",
    source: "video",
    motion: FOOTAGE,
    ...timingOf(movie, previews.length, cut),
    isTimed: true,
    width: movie.width,
    height: movie.height,
    previews,
    notes: cut ? [cutShort(path, previews.length)] : [],
    async frames(indices, within) {
      const wanted = ascending(indices);
      await using stack = new AsyncDisposableStack();
      const { filter, ...size } = within
        ? partOf(movie, within)
        : { filter: scale(movie, "bicubic") };
      const source = { ...await asRead(movie, read, stack), ...size };
      const { frames } = await decode(source, `select='${anyOf(wanted)}',${filter}`, wanted.length);
      return indices.map((index) => frames[wanted.indexOf(index)]);
    },
    files: [{ name: `clip${extname(path).toLowerCase()}`, read }],
  };
}

/** The longest side of a part of a frame. It leaves 4 px for each pixel of the largest sprite. */
const LONGEST_PART = 1280;

/** The filter that cuts a box out of a movie as it is shown, and the size that it gives. */
function partOf(movie: Movie, box: Box): { filter: string; width: number; height: number } {
  const factor = Math.ceil(Math.max(box.width, box.height) / LONGEST_PART);
  const [width, height] = [box.width, box.height].map((side) => Math.floor(side / factor));
  const across = (by: number): string => `iw*${by}/${movie.width}`;
  const down = (by: number): string => `ih*${by}/${movie.height}`;
  const cut = [across(width * factor), down(height * factor), across(box.x), down(box.y)].join(":");
  const scaled = scale({ ...movie, width, height }, factor > 1 ? "area" : "bicubic");
  return { filter: `crop=${cut},${scaled}`, width, height };
}

/** Every frame of a movie at `fps`, cut to the square in its centre and scaled to `side`. */
export async function squareFrames(
  path: string,
  side: number,
  fps: number,
  signal?: AbortSignal,
): Promise<Bitmap[]> {
  const square = { ...await probe(path, signal), width: side, height: side };
  const filter = `fps=${fps},crop='min(iw,ih)':'min(iw,ih)',${scale(square, "area")}`;
  return (await decode(square, filter, MOST_FRAMES, { signal, pager: new Pager() })).frames;
}

/** The movie as it was read. If its file has changed since, ffmpeg gets a temporary one. */
async function asRead(movie: Movie, read: Snapshot, stack: AsyncDisposableStack): Promise<Movie> {
  const bytes = await read(), now = await Deno.readFile(movie.file).catch(() => undefined);
  if (now && !Buffer.compare(now, bytes)) return movie;
  const file = await Deno.makeTempFile({ prefix: "spritereel-", suffix: extname(movie.file) });
  stack.defer(() => Deno.remove(file));
  await Deno.writeFile(file, bytes);
  return { ...movie, file };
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
  { path, file, decoder, width, height }: Movie,
  filter: string,
  most: number,
  { signal, pager }: { signal?: AbortSignal; pager?: Pager } = {},
): Promise<{ frames: Bitmap[]; cut: boolean }> {
  const frames: Bitmap[] = [];
  let frame = createBitmap(width, height);
  let filled = 0;
  // One frame a second in and out, so that ffmpeg neither drops nor repeats any.
  const args = [
    ...decoder,
    ...inputArguments(file),
    ...["-map", `0:${VIDEO_STREAM}`, "-vf", `${filter},setpts=N/TB`, "-r", "1"],
    ...["-frames:v", String(most), "-f", "rawvideo", "-pix_fmt", "rgba", "-"],
  ];
  const run = await ffmpeg(path, args, (chunk) => {
    for (let at = 0; at < chunk.length;) {
      const part = chunk.subarray(at, at + frame.data.length - filled);
      frame.data.set(part, filled);
      at += part.length;
      filled += part.length;
      if (filled < frame.data.length) continue;
      frames.push(pager?.keep(frame) ?? frame);
      frame = createBitmap(width, height);
      filled = 0;
    }
  }, signal);
  if (!run.ok || !frames.length) throw undecodable(path, run);
  return { frames, cut: endedEarly(run) };
}

/** Frames a second of a stream that states neither a rate nor times. */
const USUAL_FPS = 24;
/** Times are stored in whole milliseconds at worst: 16 frames a second is 62 and 63 in a webm. */
const ROUNDING_MS = 1.01;
/** From this width or height in pixels, players take video with no colour tag as BT.709. */
const HD = { width: 1280, height: 720 };

/** What is known of a movie before it is decoded. */
interface Movie {
  readonly path: string;
  /** Where ffmpeg finds it. Messages name `path`. */
  readonly file: string;
  /** The arguments that choose its decoder. */
  readonly decoder: readonly string[];
  /** Its size as shown, in square pixels. */
  readonly width: number;
  readonly height: number;
  /** The colour matrix, as ffmpeg's scale filter names it. `auto` follows the tag, else BT.601. */
  readonly matrix: "auto" | "bt709";
  /** The frame rate that it states. */
  readonly fps: number;
  /** Milliseconds from each stored frame to the next; empty if it stores no times. */
  readonly delays: readonly number[];
}

interface Stream {
  readonly codec_name?: string;
  readonly width?: number;
  readonly height?: number;
  readonly sample_aspect_ratio?: string;
  readonly color_space?: string;
  readonly avg_frame_rate?: string;
  readonly r_frame_rate?: string;
  readonly tags?: Readonly<Record<string, string>>;
  readonly side_data_list?: readonly { readonly rotation?: number }[];
}

interface Packet {
  readonly pts_time?: string;
  readonly dts_time?: string;
  readonly duration_time?: string;
  readonly flags?: string;
}

interface Report {
  readonly streams?: readonly Stream[];
  readonly packets?: readonly Packet[];
  readonly format?: { readonly duration?: string };
}

const ENTRIES = [
  "stream=codec_name,width,height,sample_aspect_ratio,color_space,avg_frame_rate,r_frame_rate",
  "stream_tags=alpha_mode",
  "stream_side_data=rotation",
  "packet=pts_time,dts_time,duration_time,flags",
  "format=duration",
];

/** Asks ffprobe about a movie, and refuses one that is beyond the limits. */
async function probe(path: string, signal?: AbortSignal): Promise<Movie> {
  const { streams: [stream] = [], packets = [], format } = await ffprobe<Report>(path, [
    ...["-select_streams", VIDEO_STREAM, "-show_entries", ENTRIES.join(":")],
    ...["-read_intervals", `%+#${MOST_FRAMES + 1}`],
    // Looking into a frame that is far too large would take its memory.
    ...["-max_pixels", String((MOST_MOVIE_SIDE + 64) ** 2)],
  ], signal);
  if (!stream) throw new InputError(`${path} has no video in it. ${MOVIE_ADVICE}`);
  const { width, height } = shownSize(stream);
  checkMovieSize(path, width, height);
  if (!width || !height) {
    throw new InputError(
      `Cannot read ${path} as a video: it is damaged, or its frames are over ` +
        `${MOST_MOVIE_SIDE} pixels a side. ${MOVIE_ADVICE}`,
    );
  }
  const fps = ratio(stream.avg_frame_rate) ?? ratio(stream.r_frame_rate) ?? USUAL_FPS;
  // A movie that was trimmed without encoding keeps packets that are marked to be discarded.
  const shown = packets.filter(({ flags }) => !flags?.includes("D"));
  const stated = Math.round(Number(format?.duration) * fps);
  checkFrameCount(
    path,
    shown.length,
    stated > MOST_FRAMES ? `about ${stated}` : `over ${MOST_FRAMES}`,
  );
  const source = { path, file: resolve(path), decoder: decoderFor(stream) };
  return { ...source, width, height, matrix: matrixOf(stream), fps, delays: delaysOf(shown) };
}

/** The speed of the `count` frames that were decoded. A steady rate needs no delays. */
function timingOf(
  movie: Movie,
  count: number,
  cut: boolean,
): Pick<ClipFacts, "fps" | "delays"> {
  const delays = cut ? movie.delays.slice(0, count) : movie.delays;
  // Where a packet is not a frame, as with interlaced fields, the times cannot be matched up.
  if (delays.length !== count) return { fps: movie.fps };
  const total = sum(delays);
  const fps = 1000 * count / total;
  if (Math.max(...delays) - Math.min(...delays) > ROUNDING_MS) return { fps, delays };
  const asStated = Math.abs(total - 1000 * count / movie.fps) <= 2 * ROUNDING_MS;
  return { fps: asStated ? movie.fps : fps };
}

/** The value of `30000/1001` or `4:3`. ffprobe writes an unknown one with a zero. */
function ratio(text = ""): number | undefined {
  const [above, below] = text.split(/[/:]/).map(Number);
  return above > 0 && below > 0 ? above / below : undefined;
}

function shownSize(stream: Stream): Pick<Movie, "width" | "height"> {
  // The side that is stored squeezed is stretched, so that no detail is lost.
  const aspect = ratio(stream.sample_aspect_ratio) ?? 1;
  const width = Math.round((stream.width ?? 0) * Math.max(1, aspect));
  const height = Math.round((stream.height ?? 0) / Math.min(1, aspect));
  const onItsSide = stream.side_data_list?.some(({ rotation = 0 }) =>
    Math.abs(rotation) % 180 === 90
  );
  return onItsSide ? { width: height, height: width } : { width, height };
}

function matrixOf({ color_space = "unknown", width = 0, height = 0 }: Stream): Movie["matrix"] {
  const untagged = color_space === "unknown" || color_space === "reserved";
  return untagged && (width >= HD.width || height >= HD.height) ? "bt709" : "auto";
}

/** Only libvpx decodes the alpha of a webm. */
function decoderFor({ codec_name, tags = {} }: Stream): string[] {
  const alpha = Object.entries(tags).some(([key, on]) => /^alpha_mode$/i.test(key) && on === "1");
  if (alpha && codec_name === "vp8") return ["-c:v", "libvpx"];
  return alpha && codec_name === "vp9" ? ["-c:v", "libvpx-vp9"] : [];
}

function delaysOf(packets: readonly Packet[]): number[] {
  // An AVI stores only the times of decoding. Elsewhere packets are not in the order of showing.
  const field = packets.every(({ pts_time }) => pts_time) ? "pts_time" : "dts_time";
  const times = packets.map((packet) => 1000 * Number(packet[field])).sort((a, b) => a - b);
  const gaps = times.slice(1).map((time, i) => time - times[i]);
  if (!gaps.length || !gaps.every((gap) => gap > 0)) return [];
  // Many files give their last frame no length, or a token one.
  const last = 1000 * Number(packets.at(-1)?.duration_time ?? 0);
  return [...gaps, Math.max(last, Math.min(...gaps))];
}
