import assert from "node:assert/strict";
import { ROOT } from "./support/cli.ts";

const LAYERS =
  "base image vision puppet comfy steps recipe engine export document apps commands display cli"
    .split(" ");
const STEPS = "sprite start motion pick redraw raster dress gameplay edit verdict".split(" ");

/** Every import within lib/, types and lazy ones included, as two paths split at their slashes. */
async function importsFrom(entry) {
  const args = ["info", "--json", entry];
  const { stdout } = await new Deno.Command(Deno.execPath(), { args, cwd: ROOT }).output();
  const inLib = (url = "") => url.startsWith("file:") && url.split(/.*\/lib\//)[1]?.split("/");
  return JSON.parse(new TextDecoder().decode(stdout)).modules.flatMap((module) =>
    (module.dependencies ?? [])
      .map(({ code, type }) => [inLib(module.specifier), inLib((code ?? type)?.specifier)])
      .filter(([from, to]) => from && to && LAYERS.includes(to[0]))
  );
}

const imports = [...await importsFrom("mod.ts"), ...await importsFrom("lib/cli/main.ts")];
const offending = (test) =>
  imports.filter(([from, to]) => test(from, to)).map((pair) =>
    pair.map((path) => path.join("/")).join(" imports ")
  );

Deno.test("lib/ holds the layers and nothing else, and each is in use", () => {
  const folders = [...Deno.readDirSync(`${ROOT}/lib`)].map(({ name }) => name);
  assert.deepEqual(folders.sort(), LAYERS.toSorted());
  assert.deepEqual(new Set(imports.map(([from]) => from[0])), new Set(LAYERS));
});

Deno.test("a layer imports only from those before it", () => {
  assert.deepEqual(offending(([from], [to]) => LAYERS.indexOf(to) > LAYERS.indexOf(from)), []);
});

Deno.test("a step imports only earlier steps, and only through their mod.ts", () => {
  const crossing = (from, to) =>
    from[0] === "steps" && to[0] === "steps" && from.length > 2 && to.length > 2 &&
    from[1] !== to[1];
  assert.deepEqual(
    offending((from, to) =>
      crossing(from, to) && (to[2] !== "mod.ts" || STEPS.indexOf(to[1]) > STEPS.indexOf(from[1]))
    ),
    [],
  );
});
