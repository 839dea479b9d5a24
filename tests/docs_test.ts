import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { withCurrentOptions } from "../scripts/reference.ts";
import { ROOT } from "./support/cli.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8").replaceAll("\r\n", "\n");
const prose = (page) => read(page).replace(/^```[^]*?^```/gm, "");

function filesIn(folder, extension) {
  return readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => name.endsWith(extension))
    .map((name) => join(folder, name));
}

/** The anchors that GitHub gives to a page's headings. */
function anchorsOf(page) {
  return [...prose(page).matchAll(/^#+ (.*)/gm)]
    .map(([, title]) => title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));
}

function exists(path, anchor) {
  return existsSync(join(ROOT, path)) && (!anchor || anchorsOf(path).includes(anchor));
}

Deno.test("every relative link in the manual leads to a file and a heading", () => {
  const links = ["README.md", "CHANGELOG.md", ...filesIn("docs", ".md")].flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)]
      .map(([, path, anchor]) => ({ page, path: path ? join(dirname(page), path) : page, anchor }))
  );
  assert.ok(links.length > 0);
  assert.deepEqual(links.filter(({ path, anchor }) => !exists(path, anchor)), []);
});

Deno.test("every page that the code or a notebook names exists", () => {
  const files = [
    ...["lib", "scripts", "web", "editors", "tests/bench", "tests/tools"].flatMap((folder) =>
      [".ts", ".tsx", ".cs", ".lua", ".json"].flatMap((extension) => filesIn(folder, extension))
    ),
    ...filesIn("notebooks", ".ipynb"),
  ];
  const named = files.flatMap((file) =>
    [...read(file).matchAll(/\b(docs\/[\w-]+\.md)(?:#([\w-]+))?/g)]
      .map(([, path, anchor]) => ({ file, path, anchor }))
  );
  assert.ok(named.length > 0);
  assert.deepEqual(named.filter(({ path, anchor }) => !exists(path, anchor)), []);
});

Deno.test("every message that the troubleshooting quotes is in the source", () => {
  const quotes = [...read("docs/install.md").matchAll(/\*\*"([^]*?)"\*\*/g)]
    .map(([, quote]) => quote.replace(/\s+/g, " "));
  const sources = filesIn("lib", ".ts").map((file) =>
    read(file)
      .replace(/^\s*(\/\/|\/?\*).*/gm, "") // A comment is no message.
      .replace(/["'`] \+\s+["'`]/g, "") // A long message is several literals.
  );
  const isInSource = (quote) => {
    const parts = quote.split("…").map((part) => RegExp.escape(part));
    const pattern = new RegExp(parts.join(".*"));
    return sources.some((source) => pattern.test(source));
  };
  assert.ok(quotes.length > 0);
  assert.deepEqual(quotes.filter((quote) => !isInSource(quote)), []);
  assert.equal(isInSource("The server cannot be reached"), false);
});

Deno.test("the reference's options match the schema", () => {
  const page = read("docs/reference.md");
  assert.equal(page, withCurrentOptions(page), "Run `deno task docs`.");
});

Deno.test("writing the options restores them, and leaves the rest of the page", () => {
  const page = `Before\n${read("docs/reference.md")}After\n`;
  const stale = page.replace("| `fps` |", "| `pace` |");
  assert.notEqual(stale, page);
  assert.equal(withCurrentOptions(stale), page);
  assert.throws(() => withCurrentOptions("# Reference\n"), /needs the lines/);
});
