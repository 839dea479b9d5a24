// Deno gives each test file a new isolate, and loading and warming up the library there takes longer
// than most files' tests. So `deno task test` runs the parts in tests/suite/, which share the files.

import { readdirSync } from "node:fs";
import { forget } from "../../lib/engine/memory.ts";
import { digest } from "../../lib/base/digest.ts";

const TESTS = new URL("../", import.meta.url);
const PARTS = readdirSync(new URL("suite", TESTS)).sort();

/** By the file's name alone, so that a new file moves no other. */
const partOf = (file) => PARTS[parseInt(digest(file).slice(0, 8), 16) % PARTS.length];

/** Declares the tests of the files that fall to the part at `url`, each under its file's name. */
export async function declarePart(url) {
  const files = readdirSync(TESTS, { recursive: true }).map((path) => path.replaceAll("\\", "/"))
    .filter((file) => file.endsWith("_test.ts") && url.endsWith(`/${partOf(file)}`)).sort();
  const { test } = Deno;
  let running;
  for (const file of files) {
    // A file starts with an empty memory, as it does when it is run alone.
    const within = (body) => (context) => {
      if (running !== file) forget();
      running = file;
      return body(context);
    };
    Deno.test = (...args) => {
      const fields = args.map((one) => {
        const key = { string: "name", function: "fn" }[typeof one];
        return key ? { [key]: one } : one;
      });
      const { name, fn, ...options } = Object.assign({}, ...fields);
      test({ ...options, name: `${file}: ${name}`, fn: within(fn) });
    };
    forget();
    await import(new URL(file, TESTS).href);
  }
  Deno.test = test;
}
