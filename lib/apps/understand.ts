// What a user's file is, and the character that it would make.

import { parse } from "node:path";
import { unlessBroken } from "../base/errors.ts";
import { readBytes, readHead } from "../base/files/read.ts";
import { count } from "../base/phrases.ts";
import { readClip, readSheet, readSprite } from "../engine/steps.ts";
import { apngHeader } from "../image/apng.ts";
import type { Bitmap } from "../image/bitmap.ts";
import { openImage } from "../image/codec.ts";
import { crop, longerSide, massOf, mirror } from "../image/geometry.ts";
import { isAseprite, sniffImage } from "../image/sniff.ts";
import { findRig } from "../puppet/autorig/mod.ts";
import { drawMask } from "../puppet/parts/mask.ts";
import { parseRecipe } from "../recipe/recipe.ts";
import type { RecipeInput } from "../recipe/schema.ts";
import { cutEvidentCells } from "../steps/motion/file/strip.ts";
import { hasAlpha } from "../vision/matte/border.ts";
import { countFigures } from "../vision/sheet/count.ts";
import { overlayOn } from "../vision/skin/align.ts";
import type { Amendment } from "./batch/amend.ts";
import { VIEWS } from "./batch/directions.ts";
import { importAnimation } from "./open_animation.ts";
import { rigOf } from "./rig.ts";

/** How a file is used. An `animation` is finished pixel art, and a `clip` has yet to become that. */
export const KINDS = ["sprite", "clip", "sheet", "animation"] as const;
export type Kind = typeof KINDS[number];

/** What was found in a file. */
export interface Understood {
  readonly kind: Kind;
  /** In words, such as its size. */
  readonly facts: readonly string[];
  /** What it shows. A sprite is followed by its parts. */
  readonly pictures: readonly Bitmap[];
  readonly view?: string;
  /** The animations that it holds, by the names that they would get. */
  readonly actions: readonly string[];
}

/** What the user says of a file. The rest is found. */
export interface Said extends Pick<RecipeInput, "view" | "description"> {
  readonly kind?: Kind;
}

/** Pixels. An animated picture with a larger side, or without transparency, is a video. */
const LARGEST_ART = 256;
/** A sprite that equals its mirror in this share of its pixels is seen head on. Side views reach 0.6. */
const SYMMETRIC = 0.62;
/** The share of its width by which a face must lie to the left. Most sprites face right. */
const LEFTWARD = 0.09;

/** Reads a file as the chain would, and sends no job. */
export async function understand(path: string, said: Said = {}): Promise<Understood> {
  const kind = said.kind ?? await kindOf(path), { name } = parse(path);
  const size = ({ width, height }: Pick<Bitmap, "width" | "height">): string =>
    `${width}×${height}`;
  if (kind === "sprite") {
    const sprite = await readSprite(path),
      { image, palette, notes } = sprite,
      view = said.view ?? viewIn(image);
    const { rig, file } = rigOf(sprite, parseRecipe({ view, description: said.description }));
    const parts = rig.parts.map(({ name }) => name.replaceAll("_", " "));
    const body = `Body: ${rig.plan}, with ${parts.join(", ")}`;
    const facts = [`${size(image)}, ${count(palette.length, "colour")}`, body, ...notes];
    return { kind, view, facts, pictures: [image, drawMask(file.rows)], actions: [] };
  }
  if (kind === "animation") {
    const { frames, tags = [], notes } = await importAnimation(path);
    const facts = [
      `${count(frames.length, "frame")} of ${size(frames[0])}`,
      ...tags.length ? [] : notes,
    ];
    return {
      kind,
      facts,
      pictures: frames,
      actions: tags.length ? [...new Set(tags.map((tag) => tag.name))] : [name],
    };
  }
  const clip = await (kind === "sheet" ? readSheet : readClip)(path),
    rows = clip.motion.sheet?.rows;
  const figures = rows?.map(({ figures }) => figures.length);
  const facts = [
    figures
      ? `${count(figures.length, "row")}, with ${figures.join(", ")} figures`
      : `${count(clip.previews.length, "frame")} of ${size(clip)} at ${+clip.fps.toFixed(1)} fps`,
    ...clip.notes ?? [],
  ];
  return { kind, facts, pictures: clip.previews, actions: [name] };
}

async function kindOf(path: string): Promise<Kind> {
  const head = await readHead(path, "file");
  if (!sniffImage(head) && !isAseprite(head)) return "clip";
  const bytes = await readBytes(path, "file"),
    { count, frame } = await openImage(bytes, path),
    first = await frame(0);
  if (count > 1 || apngHeader(bytes)?.count) {
    return isAseprite(head) || hasAlpha(first) && longerSide(first) <= LARGEST_ART
      ? "animation"
      : "clip";
  }
  if (Number(unlessBroken(() => cutEvidentCells(first, path))?.frames.length) > 1) {
    return "animation";
  }
  return countFigures(first) > 2 ? "sheet" : "sprite";
}

/** The view that a sprite seems to be drawn in. A face lies on the side that it looks to. */
function viewIn(sprite: Bitmap): string {
  if (overlayOn(sprite, mirror(sprite)).sameness > SYMMETRIC) return VIEWS.south;
  const { face } = findRig(sprite, { view: "front" }),
    rows = crop(sprite, { ...face, x: 0, width: sprite.width });
  const middle = sprite.width > sprite.height ? massOf(sprite).x : massOf(rows).x;
  return face.x + face.width / 2 < middle - LEFTWARD * sprite.width ? VIEWS.west : VIEWS.east;
}

/** The actions of a character that is made from a file of motion. Several `names` are a sheet's rows or a file's tags. */
export async function actionsFrom(
  path: string,
  file: string,
  kind: Kind,
  names: readonly string[],
): Promise<Amendment> {
  if (kind === "sheet" && names.length > 1) return { options: { sheet: file, rows: names } };
  const tags = kind === "animation"
    ? [...new Set((await importAnimation(path)).tags?.map(({ name }) => name))]
    : [];
  const actions = names.flatMap((name, n) =>
    name === "-" ? [] : [[name, {
      ...kind === "sheet" ? { sheet: file } : { video: file },
      ...kind === "animation" && { as_drawn: true, tag: tags[n] },
    }]]
  );
  return { actions: Object.fromEntries(actions) };
}
