import { range } from "../../base/numbers.ts";
import { parseOptions } from "../../base/options/parse.ts";
import { showable } from "../../base/showable.ts";
import type { RunOptions } from "../../comfy/server.ts";
import { type Bitmap, colorsOf, createBitmap } from "../../image/bitmap.ts";
import { paste } from "../../image/geometry.ts";
import { cellFor } from "../../steps/redraw/lora.ts";
import { collapseOpaque } from "./colors.ts";
import { planStill, type StillPlan } from "./job.ts";
import type { Scene } from "./scene.ts";
import { DEFAULT_COLORS, type TileOptions, tileSchema } from "./schema.ts";
import { type Seam, wrapTile } from "./wrap.ts";

/** An opaque square that repeats in both directions. */
export interface Tile extends Omit<Scene, "kind"> {
  readonly kind: "tile";
  /** Three by three copies of it. */
  readonly preview: Bitmap;
  readonly seam: Seam;
}

/** A join that differs this much more than the rest of the tile earns a warning. */
const VISIBLE_SEAM = 1.5;
/** Cells drawn beyond what the tile needs: room to choose a part, and to leave out a frame. */
const SPARE = 4;
/** The LoRAs were made for pictures of this side, so none is smaller. */
const LEAST_SIDE = 1024;

/** Has Krea 2 draw a texture larger than the tile, and cuts a seamless tile from it. */
export async function drawTile(
  subject: string,
  options: TileOptions = {},
  run: RunOptions = {},
): Promise<Tile> {
  return await (await planTile(subject, options)).draw(run);
}

/** `drawTile` up to where it needs the server. */
export function planTile(subject: string, options: TileOptions): Promise<StillPlan<Tile>> {
  const settings = parseOptions(tileSchema, options), { size } = settings;
  const overlap = Math.max(4, Math.round(size / 4)), needed = size + overlap + SPARE;
  const cell = cellFor({ width: needed, height: needed }, {});
  const side = Math.max(needed, LEAST_SIDE / cell), grid = { width: side, height: side, cell };
  return planStill({
    kind: "tile",
    subject,
    style: "seamless repeating game texture that fills the whole picture",
    framing: "flat view, even lighting, no border",
    ...grid,
    settings,
  }, (picture, palette) => {
    const texture = collapseOpaque(picture, grid, { ...settings, palette }, DEFAULT_COLORS.tile);
    const { image, seam } = wrapTile(texture, size, overlap), preview = threeByThree(image);
    const notes = Math.max(seam.edge, seam.cut) > VISIBLE_SEAM
      ? ["The join may show. Look at the preview, and try another seed or a finer texture."]
      : [];
    return showable<Tile>({ kind: "tile", image, palette: colorsOf(image), notes, preview, seam });
  });
}

/** A tile's seam in words. */
export function seamText({ edge, cut, plain }: Seam): string {
  return `Seam: ${edge.toFixed(2)} at the edges, ${cut.toFixed(2)} along the cuts ` +
    `(1 is like the rest of the tile; a plain crop has ${plain.toFixed(2)})`;
}

function threeByThree(tile: Bitmap): Bitmap {
  const { width, height } = tile;
  return range(0, 9).reduce(
    (sheet, i) => paste(sheet, tile, { x: i % 3 * width, y: Math.floor(i / 3) * height }),
    createBitmap(3 * width, 3 * height),
  );
}
