import { mean, minBy, range } from "../../base/numbers.ts";
import { type Bitmap, createBitmap, packColor, packedPixels } from "../../image/bitmap.ts";
import { distance, type Rgb, toLab } from "../../image/color.ts";

/** What the plain rasters are told. The grid fills the frame. */
export interface PlainSetting {
  readonly grid: number;
  readonly palette: readonly Rgb[];
  readonly key: Rgb;
}

/** A baseline: each cell's mean colour, then the nearest of the palette and the key. */
export function plainShrink(frame: Bitmap, setting: PlainSetting): Bitmap {
  return byCell(frame, setting, (colors, match) => {
    const level = (c: number): number => mean(colors.map((color) => color[c]));
    return match([level(0), level(1), level(2)]);
  });
}

/** A baseline: each pixel's nearest colour, then each cell's commonest. */
export function cellMajority(frame: Bitmap, setting: PlainSetting): Bitmap {
  return byCell(frame, setting, (colors, match) => {
    const groups = [...Map.groupBy(colors.map(match), (word) => word)];
    return minBy(groups, ([, members]) => -members.length)[0];
  });
}

function byCell(
  { width, data }: Bitmap,
  { grid, palette, key }: PlainSetting,
  decide: (colors: Rgb[], match: (color: Rgb) => number) => number,
): Bitmap {
  const inks = [...palette.map(packColor), 0], labs = [...palette, key].map(toLab);
  const known = new Map<number, number>();
  const match = (color: Rgb): number =>
    known.getOrInsertComputed(packColor(color), () => {
      const lab = toLab(color);
      return inks[minBy(range(0, inks.length), (k) => distance(lab, labs[k]))];
    });
  const span = (n: number): number[] =>
    range(Math.round(n * width / grid), Math.round((n + 1) * width / grid));
  const result = createBitmap(grid, grid);
  packedPixels(result).set(
    range(0, grid * grid).map((cell) => {
      const columns = span(cell % grid);
      const starts = span(Math.floor(cell / grid)).flatMap((y) =>
        columns.map((x) => (y * width + x) * 4)
      );
      return decide(starts.map((at): Rgb => [data[at], data[at + 1], data[at + 2]]), match);
    }),
  );
  return result;
}
