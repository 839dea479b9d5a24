import { join, parse } from "node:path";
import type { Command } from "commander";
import { tileMap } from "../apps/tiles/map.ts";
import { saveMap } from "../apps/tiles/store.ts";
import { setAction } from "./context.ts";
import { userPath } from "./environment.ts";

export function addMap(program: Command): void {
  const command = program.command("map")
    .description("Lay a map with a tile set, as a PNG file and a Tiled map")
    .argument("<layout>", 'Text with "." and "#" for the two terrains, or a picture in two colours')
    .requiredOption("--tileset <folder>", "A folder that tileset wrote")
    .option("-o, --out <path>", "A folder, or a .png or .tmx file (default: out/LAYOUT-map)");
  setAction(command, async (context, layout: string, flags: { tileset: string; out?: string }) => {
    const map = await tileMap(userPath(layout), userPath(flags.tileset));
    const shown = flags.out ?? join("out", `${parse(layout).name}-map`);
    const files = await saveMap(map, userPath(shown), context);
    const { image: { width, height }, cells } = map, columns = cells[0].length, rows = cells.length;
    context.result(
      `${shown}: ${columns}×${rows} tiles, ${width}×${height} pixels`,
      { ...files, columns, rows, width, height },
    );
  });
}
