import { digest } from "../../../base/digest.ts";
import { InputError } from "../../../base/errors.ts";
import { readBytes } from "../../../base/files/read.ts";
import { ascending } from "../../../base/numbers.ts";
import { count } from "../../../base/phrases.ts";
import type { CallOptions } from "../../../base/progress.ts";
import type { Bitmap, Box } from "../../../image/bitmap.ts";
import { openImage } from "../../../image/codec.ts";
import { shrink } from "../../../image/resize.ts";
import { sniffImage } from "../../../image/sniff.ts";
import { cleanSheet, shrinkFactor } from "../../../vision/sheet/clean.ts";
import { cutAt, cutsOf, withCounts } from "../../../vision/sheet/cuts.ts";
import { type Figures, findFigures, MOST_FIGURES } from "../../../vision/sheet/figures.ts";
import { register } from "../../../vision/sheet/register.ts";
import { type Clip, clipFromFrames } from "../clip.ts";
import { USUAL_DURATION } from "../file/playback.ts";
import { figureIds } from "../frame_ids.ts";
import type { SheetOptions } from "./mod.ts";

/** The most pixels in a sheet. The largest that image models make, 6336×2688, has 17 million. */
const MOST_PIXELS = 18_000_000;

const DOUBTS = {
  touching: "some touch, and were cut apart",
  unlike: "some look unlike the others",
};

/** The figures in a picture file as a clip, in reading order. */
export async function readSheet(
  path: string,
  options: SheetOptions,
  call: CallOptions,
): Promise<Clip> {
  call.onProgress?.({ step: "Sheet", message: "finding the figures" });
  const bytes = await readBytes(path, "sheet"), file = await openImage(bytes, path);
  if (file.count > 1) {
    throw new InputError(`${path} is an animation and no sheet. Give it as --video, or import it.`);
  }
  if (file.width * file.height > MOST_PIXELS) {
    throw new InputError(
      `${path} is ${file.width}×${file.height}, and the limit for a sheet is ` +
        `${MOST_PIXELS / 1e6} million pixels. Scale it down, or cut it in two.`,
    );
  }
  const name = `sheet.${sniffImage(bytes) ?? "aseprite"}`;
  const clip = clipOfSheet(await file.frame(0), path, options, digest(bytes));
  return { ...clip, files: [{ name, read: () => Promise.resolve(bytes) }] };
}

/** The figures in a picture as a clip. `name` is for messages, and `hash` for the frames' ids. */
export function clipOfSheet(image: Bitmap, name: string, options: SheetOptions, hash = ""): Clip {
  const scale = shrinkFactor(image), sheet = cleanSheet(shrink(image, scale));
  const { width } = sheet.image;
  const found = findFigures(sheet, /\bleft\b/i.test(options.view ?? ""));
  const counted = options.figures && found.rows.length
    ? withCounts(found.rows, options.figures, width)
    : found.rows;
  const cuts = (options.cuts ?? "").split(";").map((row) =>
    row.match(/\d+/g)?.map((x) => Math.round(+x / scale))
  );
  if (cuts.findLastIndex(Boolean) >= counted.length) {
    throw new InputError(
      `${name} has ${count(counted.length, "row")}, and --cuts names ${cuts.length}.`,
    );
  }
  const rows = counted.map((row, n) => cuts[n] ? cutAt(row, ascending(cuts[n]), width) : row);
  checkCount(name, rows.flat().length);
  const registered = register(sheet, rows), frames = registered.map(({ frame }) => frame);
  const isAsFound = !options.figures && !options.cuts;
  const inFile = ({ x, y, width, height }: Box): Box => (
    { x: x * scale, y: y * scale, width: width * scale, height: height * scale }
  );
  return clipFromFrames(frames, {
    source: "sheet",
    motion: {
      kind: "footage",
      whole: true,
      sheet: {
        image,
        rows: rows.map((row, n) => ({
          figures: row.map(inFile),
          cuts: (cuts[n] ? ascending(cuts[n]) : cutsOf(row)).map((x) => x * scale),
        })),
      },
    },
    fps: 1000 / USUAL_DURATION,
    delays: frames.map(() => USUAL_DURATION),
    frameIds: figureIds(hash, registered.map(({ at }) => at)),
    notes: [
      ...isAsFound && found.doubt ? [doubtNote(name, found)] : [],
      ...counted.flat().length > found.rows.flat().length
        ? [`Some figures of ${name} overlap, and were cut straight through. Look at their edges.`]
        : [],
    ],
  });
}

function doubtNote(name: string, { rows, doubt }: Figures): string {
  return `${name} seems to have ${rows.map((row) => row.length).join(",")} figures, but ` +
    `${DOUBTS[doubt!]}. If that is wrong, give --figures, or move a cut in the workbench.`;
}

function checkCount(name: string, figures: number): void {
  if (figures > MOST_FIGURES) {
    throw new InputError(
      `${name} has over ${MOST_FIGURES} figures, which is the most. Cut it in two, or import ` +
        "it if it is finished pixel art.",
    );
  }
  if (figures > 1) return;
  throw new InputError(
    figures
      ? `${name} shows one figure. To animate that, give it as the sprite, with an --action. ` +
        "If it is several that overlap, say how many with --figures."
      : `No figure stands out in ${name}. A sheet needs a plain backdrop, a checkerboard or alpha.`,
  );
}
