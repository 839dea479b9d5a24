// Times real command-line processes beside their baselines, and prints the table of docs/how-it-works.md.
// Optional arguments: the cases to run, of clip, puppet, movie, long and server.
import { join } from "node:path";
import { range } from "../../lib/base/numbers.ts";
import { repeatMovie, spritePath, writeFrames, writeMovie } from "./speed/inputs.ts";
import { type Cost, inProject, measure, typical } from "./speed/measure.ts";
import { besideDouble } from "./speed/timed_double.ts";

const RUNS = 9;
/** Far less than a GPU takes, so less of our work hides behind a job than would there. */
const JOB_MS = 300;

const folder = await Deno.makeTempDir({ prefix: "spritereel-" });
const frames = join(folder, "frames"), movie = join(folder, "240.mp4");
const knight = spritePath("knight");

/** Runs `animate` with an empty cache and a new output folder. */
async function animate(...args: string[]): Promise<Cost> {
  const own = await Deno.makeTempDir({ dir: folder });
  const cli = ["--config", inProject("deno.json"), inProject("lib/cli/main.ts")];
  return await measure([...cli, "animate", ...args, "-q", "-o", join(own, "out")], {
    SPRITEREEL_CACHE: join(own, "cache"),
  });
}

/** Prints a row, and fails the benchmark if it is over a limit. */
function report(
  name: string,
  cost: Cost,
  limit: { seconds?: number; megabytes?: number } = {},
): Cost {
  const { seconds = Infinity, megabytes = Infinity } = limit;
  const met = cost.seconds <= seconds && cost.megabytes <= megabytes;
  const limits = [limit.seconds && `${seconds.toFixed(2)} s`, limit.megabytes && `${megabytes} MB`]
    .filter(Boolean).join(", ");
  const cells = [
    name,
    `${cost.seconds.toFixed(2)} s`,
    `${cost.cpu.toFixed(2)} s`,
    `${Math.round(cost.megabytes)} MB`,
    limits && `${limits}: ${met ? "met" : "MISSED"}`,
  ];
  console.log(`| ${cells.join(" | ")} |`);
  if (!met) Deno.exitCode = 1;
  return cost;
}

function once<T>(work: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => result ??= work();
}

async function decodeOnly(library: string): Promise<Cost> {
  const script = [
    "--config",
    inProject("deno.json"),
    "--no-lock",
    inProject("tests/bench/speed/decode.ts"),
  ];
  const cost = await typical(RUNS, () => measure([...script, library, frames]));
  return report(`Baseline: decode 33 PNGs with ${library}`, cost);
}

const baseline = once(async () => {
  await decodeOnly("sharp");
  return await decodeOnly("imagescript");
});

const shortMovie = once(async () => {
  await writeMovie(frames, movie);
  const cost = await typical(1, () => animate("--video", movie));
  return report("720p mp4, 240 frames", cost, { megabytes: 1000 });
});

async function againstBaseline(name: string, ...args: string[]): Promise<void> {
  const seconds = 3 * (await baseline()).seconds;
  report(name, await typical(RUNS, () => animate(...args)), { seconds, megabytes: 400 });
}

const CASES: Record<string, () => Promise<unknown>> = {
  async clip() {
    await againstBaseline("33 frames of 384², with the sprite", knight, "--video", frames);
    await againstBaseline("33 frames of 384², alone", "--video", frames);
    await againstBaseline("33 frames of 384², off the grid", "--video", frames, "--size", "48");
  },
  async puppet() {
    await againstBaseline("Puppet, 32 px", knight, "--action", "runs");
    await againstBaseline("Puppet, 64 px", spritePath("witch"), "--action", "walks");
  },
  movie: shortMovie,
  async long() {
    const seconds = 10 * (await shortMovie()).seconds, long = join(folder, "2400.mp4");
    await repeatMovie(movie, long);
    report("720p mp4, 2400 frames", await animate("--video", long), { seconds });
  },
  async server() {
    // The double's motion has a shorter period, so the 12 frames are named.
    const args = [knight, "--action", "runs", "--pick", range(1, 13).join()];
    const run = (url: string): Promise<Cost> => animate(...args, "--url", url);
    const cost = await typical(1, () => besideDouble(JOB_MS, run));
    report(`Wan and Krea, ${cost.jobs} jobs, less their ${cost.busy.toFixed(1)} s`, cost, {
      seconds: 3,
    });
  },
};

try {
  const names = Deno.args.length ? Deno.args : Object.keys(CASES);
  const unknown = names.find((name) => !Object.hasOwn(CASES, name));
  if (unknown) {
    throw new Error(`There is no case ${unknown}. Use ${Object.keys(CASES).join(", ")}.`);
  }
  await writeFrames(frames);
  console.log("| Case | Wall time | CPU time | Peak memory | Limit |\n| - | -: | -: | -: | - |");
  for (const name of names) await CASES[name]();
} finally {
  await Deno.remove(folder, { recursive: true });
}
