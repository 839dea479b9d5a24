/**
 * Readies executed notebooks for storing. Every cell ends with a newline: `deno fmt` trims it from a
 * cell that it rewrites, yet `deno fmt --check` fails on a cell without one. A workbench keeps only
 * its viewer, since its address holds a token and dies with the kernel.
 */

type Lines = string | string[];
interface Cell {
  source: Lines;
  outputs?: { data?: Record<string, Lines> }[];
}

const joined = (lines: Lines = ""): string => [lines].flat().join("");

for (const path of Deno.args) {
  const notebook: { cells: Cell[] } = JSON.parse(await Deno.readTextFile(path));
  for (const cell of notebook.cells) {
    cell.source = `${joined(cell.source).trimEnd()}\n`.split(/(?<=\n)/);
    for (const { data } of cell.outputs ?? []) {
      if (!data || !joined(data["text/plain"]).startsWith("Workbench at ")) continue;
      data["text/plain"] = ["The workbench. Run this cell to open it."];
      data["text/html"] = [
        joined(data["text/html"])
          .replace(/<spritereel-workbench\b[^]*<\/script>/, "")
          .replace(/ If the notebook has been reopened[^<]*/, " Run this cell to open it."),
      ];
    }
  }
  await Deno.writeTextFile(path, `${JSON.stringify(notebook, null, 1)}\n`);
}
