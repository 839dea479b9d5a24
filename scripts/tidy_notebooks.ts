/**
 * Readies executed notebooks for storing. Every cell ends with a newline: `deno fmt` trims it from a
 * cell that it rewrites, yet `deno fmt --check` fails on a cell without one. Outputs keep their pictures,
 * which play, but no script: Jupyter runs none in a notebook from someone else, and running the cell
 * brings it. A workbench's address holds a token, and dies with the kernel.
 */

import { VIEWER_SCRIPT } from "../lib/display/viewer/embed.ts";
import { sharp } from "../lib/image/sharp.ts";

type Lines = string | string[];
type Data = Record<string, Lines>;
interface Cell {
  source: Lines;
  outputs?: { data?: Data }[];
}

/** From 0 to 100. Lower takes fewer colours; this saves a third, and pixel art still reads. */
const STILL_QUALITY = 50;

const joined = (lines: Lines = ""): string => [lines].flat().join("");

function closeWorkbench(data: Data): void {
  data["text/plain"] = ["The workbench. Run this cell to open it."];
  data["text/html"] = joined(data["text/html"])
    .replace(/<spritereel-workbench\b[^]*<\/script>/, "")
    .replace(/The workbench is not connected[^<]*/, "Run this cell to open the workbench.");
}

function withoutViewers(html: string): string {
  return html.replace(VIEWER_SCRIPT, "").replace(/<(spritereel-viewer-\w+) [^>]*><\/\1>/g, "");
}

async function smaller(still: string): Promise<string> {
  const file = await sharp(Uint8Array.fromBase64(still), {})
    .png({ palette: true, dither: 0, quality: STILL_QUALITY, compressionLevel: 9 }).toBuffer();
  return file.toString("base64");
}

for (const path of Deno.args) {
  const notebook: { cells: Cell[] } = JSON.parse(await Deno.readTextFile(path));

  for (const cell of notebook.cells) {
    cell.source = `${joined(cell.source).trimEnd()}\n`.split(/(?<=\n)/);
    for (const { data } of cell.outputs ?? []) {
      if (!data?.["text/html"]) continue;
      if (joined(data["text/plain"]).startsWith("Workbench at ")) closeWorkbench(data);
      data["text/html"] = [withoutViewers(joined(data["text/html"]))];
      data["image/png"] = await smaller(joined(data["image/png"]));
    }
  }
  await Deno.writeTextFile(path, `${JSON.stringify(notebook, null, 1)}\n`);
}
