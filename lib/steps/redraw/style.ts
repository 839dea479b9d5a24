import type { Recipe } from "../../recipe/schema.ts";
import { subjectOf } from "../motion/wan/prompt.ts";
import type { KeyColor } from "../start/key_color.ts";
import { keepPrompt, type SentPrompt } from "../stored.ts";

/** A pixel-art LoRA and the words that wake it. */
export interface PixelLora {
  readonly file: string;
  readonly trigger: string;
}

/** The size of the art grid, in art pixels. */
export interface GridSize {
  readonly width: number;
  readonly height: number;
}

const PIXEL_32: PixelLora = { file: "k2-pixel32.safetensors", trigger: "8-bit pixel art sprite" };
const PIXEL_64: PixelLora = {
  file: "k2-pixel64.safetensors",
  trigger: "Low resolution 8-bit game sprite",
};

/** At 32 px an art pixel, a larger grid would need a picture of over 1536 px. */
const LARGEST_GRID_AT_32 = 48;

/** The side of an art pixel in the redraw: one or two of Krea's 16 px tokens. */
export function cellFor(
  grid: GridSize,
  { cell, version }: Partial<Pick<Recipe, "cell" | "version">>,
): number {
  if (version === 1 && cell) return cell;
  return Math.max(grid.width, grid.height) <= LARGEST_GRID_AT_32 ? cell ?? 32 : 16;
}

/**
 * The LoRA for a cell. `held` is the workflow's file: the built-in one gives way to the one that
 * fits the cell, any other was the user's choice and stays. The trigger follows the file.
 */
export function loraFor(cell: number, held: string, { lora, lora_dir }: Recipe["krea"]): PixelLora {
  const fitting = cell === 32 ? PIXEL_32 : PIXEL_64;
  const path = lora ?? held.replace(PIXEL_32.file, fitting.file);
  const name = path.split(/[\\/]/).at(-1)!;
  const { trigger } = [PIXEL_32, PIXEL_64].find(({ file }) => file === name.toLowerCase()) ??
    fitting;
  if (lora_dir === undefined) return { file: path, trigger };
  return {
    file: [lora_dir.replace(/[\\/]+$/, ""), lora ?? name].filter(Boolean).join("/"),
    trigger,
  };
}

/** The prompt of the redraw. */
export function kreaPrompt(
  { file, trigger }: PixelLora,
  key: KeyColor,
  recipe: Recipe,
): SentPrompt {
  const { description, action, view } = subjectOf(recipe);
  const { krea, sent } = recipe;
  const fresh = krea.prompt ?? `${trigger}, plain solid bright ${key.name} background\n\n` +
      [description, action, view].filter(Boolean).join(", ");
  return keepPrompt(sent?.krea, [file, description, action, view, key.name, krea.prompt], fresh);
}
