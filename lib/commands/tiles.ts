import { join, parse } from "node:path";
import { tileMap } from "../apps/tiles/map.ts";
import { tilesetSchema } from "../apps/tiles/schema.ts";
import {
  checkTilesetFolder,
  recordOf,
  saveMap,
  saveTileset,
  TILESET_FILES,
} from "../apps/tiles/store.ts";
import { NONE } from "../apps/tiles/terrains.ts";
import { planTileset } from "../apps/tiles/tileset.ts";
import { count } from "../base/phrases.ts";
import { command, literal, optional, toggle } from "./command.ts";

export const tilesetCommand = command({
  description: "Make the transition tiles between two terrains, for Tiled and Godot 4",
  args: {
    first: literal("file", "A seamless tile of the ground"),
    second: literal(
      "file",
      "A seamless tile of what lies on it, or none for a platformer's ground",
    ),
    out: optional("folder", "Where to write the set", "out/FIRST-SECOND-tiles"),
    dry_run: toggle("Contact and write nothing; print Krea's graphs in ComfyUI's API format"),
  },
  positional: ["first", "second"],
  options: tilesetSchema.shape,
  paths: {
    first: "read",
    second: "read",
    top: "read",
    out: "written",
    palette: "palette",
    workflow: "read",
  },
  async plan({ first, second, out, dry_run, options }, context) {
    [first, second] = [first, second].map((path) =>
      context.paths.shown(path) === NONE ? NONE : path
    );
    const { jobs, notes, draw } = await planTileset(first, second, options);
    context.tell(notes);
    if (dry_run) {
      if (!jobs.size) context.say("Without --redraw krea, a tile set needs no server job.");
      return { data: Object.fromEntries([...jobs].map(([id, { graph }]) => [id, graph])) };
    }
    const name = `${parse(first).name}-${parse(second).name}-tiles`;
    out ??= await context.paths.locate(join("out", name), "written");
    await checkTilesetFolder(out);
    return async () => {
      const set = await draw(jobs.size ? context.withServer() : { ...context, server: undefined });
      await saveTileset(set, out, context);
      const { type, size, tiles, palette } = set, shown = context.paths.shown(out);
      return {
        text: `${shown}: ${tiles.length} ${type} tiles of ${size}×${size}, ` +
          `${count(palette.length, "colour")}\nLay a map with: map LAYOUT --tileset ${shown}`,
        data: { out, files: TILESET_FILES.map((name) => join(out, name)), ...recordOf(set), notes },
      };
    };
  },
});

export const mapCommand = command({
  description: "Lay a map with a tile set, as a PNG file and for Tiled and Phaser",
  args: {
    layout: literal(
      "file",
      'Text with "." and "#" for the two terrains, or a picture in two colours',
    ),
    tileset: literal("folder", "A folder that tileset wrote"),
    out: optional("path", "A folder, or a .png, .tmx or .tmj file", "out/LAYOUT-map"),
  },
  positional: ["layout"],
  paths: { layout: "read", tileset: "read", out: "written" },
  async plan({ layout, tileset, out }, context) {
    out ??= await context.paths.locate(join("out", `${parse(layout).name}-map`), "written");
    return async () => {
      const map = await tileMap(layout, tileset), files = await saveMap(map, out, context);
      const { image, image: { width, height }, cells } = map;
      const columns = cells[0].length, rows = cells.length;
      const text = `${
        context.paths.shown(out)
      }: ${columns}×${rows} tiles, ${width}×${height} pixels`;
      return { text, data: { ...files, columns, rows, width, height }, image };
    };
  },
});
