// Builds the npm package, out/spritereel-VERSION.tgz. The one argument is optional: another folder.
// `deno pack` writes the JavaScript and lists the dependencies that it imports. It writes neither
// a command nor types that are inferred from a schema, so those are added here.
import { cp } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import config from "../deno.json" with { type: "json" };
import { jsonText } from "../lib/base/files/write.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const CONTENTS = ["mod.ts", "lib", "recipes", "workflows", "docs", "README.md", "LICENSE"];
const TYPESCRIPT = "npm:typescript@6.0.3/tsc";
const MAIN = "./lib/cli/start.js";
const LAUNCHER = "spritereel.js";

async function run(cwd: string, program: string, ...args: string[]): Promise<void> {
  const { success, stdout, stderr } = await new Deno.Command(program, { args, cwd }).output();
  if (success) return;
  const said = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes)).join("");
  throw new Error(`\`${program} ${args.join(" ")}\` failed:\n${said}`);
}

/** Copies what users need into `source`, and has `deno pack` turn it into `package` beside it. */
async function transpile(source: string): Promise<void> {
  for (const name of CONTENTS) await cp(join(ROOT, name), join(source, name), { recursive: true });
  // `deno pack` accepts only a name with a scope.
  const scoped = { ...config, name: `@${config.name}/${config.name}` };
  await Deno.writeTextFile(join(source, "deno.json"), jsonText(scoped));
  const flags = ["--allow-slow-types", "--allow-dirty", "--no-source-maps", "--output=plain.tgz"];
  await run(source, Deno.execPath(), "pack", ...flags);
  await run(source, "tar", "-xzf", "plain.tgz", "-C", "..");
}

/** Writes a declaration beside each module. The compiler finds libraries only in node_modules. */
async function declareTypes(source: string, target: string): Promise<void> {
  await Deno.copyFile(join(target, "package.json"), join(source, "package.json"));
  await Deno.remove(join(source, "deno.json"));
  await run(source, Deno.execPath(), "install");
  const compilerOptions = {
    module: "nodenext",
    target: "esnext",
    strict: true,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    allowImportingTsExtensions: true,
    outDir: target,
  };
  const project = { compilerOptions, files: ["mod.ts"] };
  await Deno.writeTextFile(join(source, "tsconfig.json"), jsonText(project));
  const permissions = ["--allow-read", "--allow-write", "--allow-env"];
  await run(source, Deno.execPath(), "run", "--node-modules-dir=auto", ...permissions, TYPESCRIPT);
  await pointAtJavaScript(target);
}

/** The compiler leaves `.ts` in the imports of declarations, and the package has no such files. */
async function pointAtJavaScript(folder: string): Promise<void> {
  for await (const { name, isDirectory } of Deno.readDir(folder)) {
    const path = join(folder, name);
    if (isDirectory) await pointAtJavaScript(path);
    if (!name.endsWith(".d.ts")) continue;
    const text = await Deno.readTextFile(path);
    await Deno.writeTextFile(path, text.replace(/("\.\.?\/[^"]+)\.ts"/g, '$1.js"'));
  }
}

/** Starts the command as the `cli` task does, and unaffected by the project it is typed in. */
async function addCommand(target: string): Promise<void> {
  const flags = config.tasks.cli.split(" ").filter((word) => word.startsWith("-")).join(" ");
  const launcher = `#!/usr/bin/env -S deno run --no-config --node-modules-dir=manual ${flags}
import { pathToFileURL } from "node:url";

// npm starts this file through a link, and Deno would resolve imports from the link's folder.
const self = pathToFileURL(Deno.realPathSync(import.meta.filename));
await import(new URL("${MAIN}", self).href);
`;
  await Deno.writeTextFile(join(target, LAUNCHER), launcher, { mode: 0o755 });
  // The command reads its version from this file.
  await Deno.writeTextFile(join(target, "deno.json"), jsonText({ version: config.version }));
}

async function finishManifest(target: string): Promise<void> {
  const path = join(target, "package.json");
  const manifest = JSON.parse(await Deno.readTextFile(path));
  await Deno.writeTextFile(
    path,
    jsonText({
      ...manifest,
      name: config.name,
      types: "./mod.d.ts",
      exports: { ".": { types: "./mod.d.ts", default: "./mod.js" }, "./cli": MAIN },
      bin: { [config.name]: LAUNCHER },
    }),
  );
}

const folder = Deno.args[0] ? resolve(Deno.env.get("INIT_CWD") ?? "", Deno.args[0]) : "out";
const name = `${config.name}-${config.version}.tgz`;
const scratch = await Deno.makeTempDir();
try {
  const source = join(scratch, "source");
  const target = join(scratch, "package");
  await transpile(source);
  await declareTypes(source, target);
  await addCommand(target);
  await finishManifest(target);
  await run(scratch, "tar", "-czf", name, "package");
  await Deno.mkdir(folder, { recursive: true });
  await Deno.copyFile(join(scratch, name), join(folder, name));
  console.log(resolve(folder, name));
} finally {
  await Deno.remove(scratch, { recursive: true });
}
