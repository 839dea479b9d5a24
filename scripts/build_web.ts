// Bundles the browser code in web/ into modules under lib/display/built/. They are committed, so
// that an installed package needs no bundler.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const ROOT = join(import.meta.dirname!, "..");

/** Each script, with the folders of web/ that it is made from. */
export const ENTRIES = {
  viewer: ["shared", "viewer"],
  workbench: ["shared", "viewer", "workbench"],
  embed: ["embed"],
} as const;

/** A digest of the files in folders of web/, whatever line endings a checkout gave them. */
export function digestOf(folders: readonly string[]): string {
  const hash = createHash("sha256");
  for (const folder of folders) {
    const path = join(ROOT, "web", folder);
    const names = readdirSync(path, { recursive: true, encoding: "utf8" })
      .filter((name) => /\.(tsx?|css)$/.test(name))
      .map((name) => name.replaceAll("\\", "/"));
    for (const name of names.sort()) {
      hash.update(`${name}\n${readFileSync(join(path, name), "utf8").replaceAll("\r\n", "\n")}`);
    }
  }
  return hash.digest("hex").slice(0, 12);
}

async function bundle(entry: string): Promise<string> {
  const args = ["bundle", "-q", "--platform", "browser", "--format", "iife", "--minify", entry];
  const command = new Deno.Command(Deno.execPath(), { args, cwd: ROOT, stderr: "inherit" });
  const { success, stdout } = await command.output();
  if (!success) throw new Error(`Could not bundle ${entry}.`);
  // Either of these would change where a browser takes the script element to end.
  return new TextDecoder().decode(stdout).trim().replace(/<(?=\/script|!--)/gi, "\\x3c");
}

if (import.meta.main) {
  for (const [name, folders] of Object.entries(ENTRIES)) {
    const script = await bundle(`web/${name}/main.tsx`);
    await Deno.writeTextFile(
      join(ROOT, "lib/display/built", `${name}.ts`),
      `// Generated from web/ by \`deno task build\`. Do not edit.
// It includes Preact: MIT licence, copyright (c) 2015-present Jason Miller.

/** The digest of the sources. */
export const DIGEST: string = "${digestOf(folders)}";

/** Safe inside a script element. */
export const SCRIPT: string = ${JSON.stringify(script)};
`,
    );
  }
}
