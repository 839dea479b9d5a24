import { type Rgb, uniqueColors } from "../../image/color.ts";
import { type Cells, solidCells } from "./cells.ts";
import { quantize } from "./quantize.ts";
import { fromYcc, gap, nearest, toYcc } from "./ycc.ts";

/** The colours that a result may use. */
export interface PaletteRule {
  readonly fixed: readonly Rgb[];
  /** How many more to take from the frames. */
  readonly free: number;
  /** Frames with no more colours than this are already pixel art, and keep them all. */
  readonly keepUpTo?: number;
}

/** The squared distance within which a colour from the frames is taken for one of the sprite's. */
const SAME = 14 ** 2;

/** One palette for all the frames. A free colour that is nearly one of `known` becomes it. */
export function lockPalette(
  frames: readonly Cells[],
  rule: PaletteRule,
  known: readonly Rgb[],
): Rgb[] {
  if (!rule.free) return uniqueColors(rule.fixed);
  const samples = Float32Array.from(
    frames.flatMap((cells) =>
      solidCells(cells).flatMap((i) => [0, 1, 2].map((c) => cells.color[i * 3 + c]))
    ),
  );
  const exact = fewColors(samples, rule.keepUpTo ?? rule.free);
  if (exact) return uniqueColors([...rule.fixed, ...exact]);
  const learnt = quantize(samples, rule.free), values = toYcc(learnt), anchors = toYcc(known);
  return uniqueColors([
    ...rule.fixed,
    ...learnt.map((color, n) => {
      const k = nearest(values, n * 3, anchors);
      return gap(values, n * 3, anchors, k * 3) < SAME ? known[k] : color;
    }),
  ]);
}

/** The samples' own colours, if there are at most `limit`. */
function fewColors(samples: Float32Array, limit: number): Rgb[] | undefined {
  const colors = new Map<string, Rgb>();
  for (let at = 0; at < samples.length && colors.size <= limit; at += 3) {
    const color = fromYcc(samples, at);
    colors.set(String(color), color);
  }
  return colors.size <= limit ? [...colors.values()] : undefined;
}
