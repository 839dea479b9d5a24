import { ServerError } from "../../base/errors.ts";
import { median, range } from "../../base/numbers.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import { decodeImage } from "../../image/codec.ts";
import type { Job } from "../server.ts";

// A model that overflows gives NaN, which ComfyUI saves as black while it reports success.

/** The highest level of a channel that is still black. */
const BLACK = 3;
/** Levels by which a pixel must differ from the usual colour to be more than a VAE's grain. */
const GRAIN = 24;
/** A picture with less than this share of such pixels is blank: a fifth of one cell in 32×32. */
const BLANK = 0.0002;
/** An input with less than this share holds only sparks, which a sound model may lose. */
const SUBJECT = 0.01;
/** The most pixels that are looked at in one picture. */
const SAMPLES = 40_000;

/** Shares of a picture's pixels. */
interface Content {
  readonly black: number;
  readonly detail: number;
}

/** The error for pictures that are black, blank or unreadable, or `undefined` for sound ones. */
export async function faultIn(
  job: Job,
  files: readonly Uint8Array[],
): Promise<ServerError | undefined> {
  // What was paid for is kept whatever it shows.
  if (job.price) return undefined;
  const fault = (what: string, advice: string): ServerError =>
    new ServerError(`The ${job.label} job returned ${what}, so nothing was cached. ${advice}`);
  const results = await Promise.all(files.map((png) => decodeImage(png, "result").then(contentOf)))
    .catch(() => undefined);
  if (!results) return fault("a file that is no picture", "Check the node that saves the result.");
  const [input] = Object.values(job.images).slice(0, 1).map(contentOf);

  // NaN can strike a part of a picture only, but a night scene from text may be mostly black.
  const black = results.filter((one) => one.black > (input ? input.black + 0.4 : 0.99)).length;
  if (black) {
    return fault(
      files.length > 1 ? `${black} black pictures of ${files.length}` : "a black picture",
      "That is how ComfyUI saves NaN, and the usual cause is the precision or the VAE. Start " +
        "ComfyUI without --fast, --force-fp16, --fp16-vae and --use-sage-attention, or with " +
        "--fp32-vae, and check that the VAE file is the model's own.",
    );
  }
  // A video's first frame is its input, and its last ones may rightly be empty.
  const drawn = results.length > Object.keys(job.images).length + 1 ? results.slice(1) : results;
  if (drawn.every((one) => one.detail < BLANK) && (!input || input.detail > SUBJECT)) {
    return fault(
      files.length > 1 ? "blank pictures" : "a blank picture",
      "The usual cause is a VAE or text encoder of another model, or the wrong precision. Run " +
        "the `check` command and read the server's log; if both are in order, try another seed.",
    );
  }
}

/** Whether a picture is of one colour, but for grain. */
export function isBlank(picture: Bitmap): boolean {
  return contentOf(picture).detail < BLANK;
}

function contentOf({ data }: Bitmap): Content {
  const pixels = data.length / 4;
  // An odd step does not fall into step with the rows, whose length is even.
  const step = Math.floor(pixels / SAMPLES) | 1;
  const count = Math.ceil(pixels / step), few = range(0, Math.ceil(count / 97));
  const [red, green, blue] = [0, 1, 2].map((c) =>
    median(few.map((i) => data[i * 97 * step * 4 + c]))
  );
  let black = 0, detail = 0;
  for (let at = 0; at < data.length; at += step * 4) {
    const r = data[at], g = data[at + 1], b = data[at + 2];
    if (Math.max(r, g, b) <= BLACK) black++;
    if (Math.max(Math.abs(r - red), Math.abs(g - green), Math.abs(b - blue)) > GRAIN) detail++;
  }
  return { black: black / count, detail: detail / count };
}
