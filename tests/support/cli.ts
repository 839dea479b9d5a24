import { join } from "node:path";
import { fileURLToPath } from "node:url";
import imagescript from "imagescript";
import pLimit from "p-limit";
import { runInHost } from "./cli_hosts.ts";
import "./no_router.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** The path of one of the project's sprites. */
export const spritePath = (name) => join(ROOT, "recipes", "sprites", `${name}.png`);

/** The path of a thing that the example's knight holds. */
export const heldPath = (name) => join(ROOT, "recipes", "held", `${name}.png`);

/** A temporary folder, removed at the end of an `await using` block. */
export async function scratch() {
  const path = await Deno.makeTempDir({ prefix: "spritereel-" });
  return {
    path,
    join: (...parts) => join(path, ...parts),
    [Symbol.asyncDispose]: () => Deno.remove(path, { recursive: true }),
  };
}

const environment = (folder, env) => ({
  COMFY_URL: "",
  COMFY_AUTH: "",
  SWARM_BACKENDS: "",
  SPRITEREEL_MIN_FREE_RAM: "",
  INIT_CWD: folder.path,
  NO_COLOR: "1",
  SPRITEREEL_CACHE: folder.join("cache"),
  ...env,
});

/** Variables that the program reads as it goes. Deno reads others, such as a proxy, only at its start. */
const READ_LATE = /^(COMFY_|HF_|SPRITEREEL_|SWARM_|PATH$)/;

/** Starts `deno task cli` in a folder, with no server named and a cache of its own. */
export function spawnCli(folder, args, env = {}) {
  return new Deno.Command(Deno.execPath(), {
    args: ["task", "--quiet", "--config", join(ROOT, "deno.json"), "cli", ...args],
    cwd: folder.path,
    env: environment(folder, env),
    stdout: "piped",
    stderr: "piped",
  }).spawn();
}

/** Runs the command line to its end, in a process that has it loaded already if `env` allows. */
export async function cli(folder, args, env = {}) {
  if (Object.keys(env).every((name) => READ_LATE.test(name))) {
    return await runInHost(args.map(String), environment(folder, env));
  }
  const { code, stdout, stderr } = await spawnCli(folder, args, env).output();
  return { code, out: new TextDecoder().decode(stdout), err: new TextDecoder().decode(stderr) };
}

/** Maps two at a time: each further command at once would load the program in a new process. */
export const inPairs = (items, each) => pLimit(2).map(items, each);

export const readJsonFile = async (path) => JSON.parse(await Deno.readTextFile(path));

export const listFolder = async (path) =>
  (await Array.fromAsync(Deno.readDir(path), ({ name }) => name)).sort();

/** A PNG file's pixels, by a decoder that the product does not use. */
export async function readPng(path) {
  const { width, height, bitmap } = await imagescript.Image.decode(await Deno.readFile(path));
  return { width, height, data: new Uint8Array(bitmap) };
}

/** The pictures in a run's `frames/`. */
export async function readFrames(out) {
  const names = await listFolder(join(out, "frames"));
  return Promise.all(names.map((name) => readPng(join(out, "frames", name))));
}
