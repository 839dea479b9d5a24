// Times real command-line processes beside their baselines, and prints the table of docs/measurements.md.
// Optional arguments: the cases to run, of alone, clip, puppet, movie, long, huge, sheets and server.
// `sheets` also takes the PNG files in the folder that the variable SHEETS names.
import { join } from "node:path";
import { median, range } from "../../lib/base/numbers.ts";
import {
  repeatMovie,
  spritePath,
  writeFrames,
  writeKnight,
  writeMovie,
  writeSheets,
} from "./speed/inputs.ts";
import { type Cost, inProject, measure, measureProgram, typical } from "./speed/measure.ts";
import { besideDouble } from "./speed/timed_double.ts";

const RUNS = 5;
/** The aims: a clip takes this many times as long as only decoding it, with imagescript or ffmpeg. */
const MOST_OVER_DECODING = { frames: 2.5, movie: 4 };
/** The aim: ten times the frames take this many times the memory. */
const MOST_GROWTH = 1.25;
/** The aims for the puppet, by the sprite's height. */
const PUPPET_AIMS = [[64, { seconds: 1 }], [510, { seconds: 5, megabytes: 600 }]] as const;
/** Far less than a GPU takes, so less of our work hides behind a job than would there. */
const JOB_MS = 300;

const folder = await Deno.makeTempDir({ prefix: "spritereel-" });
const frames = join(folder, "frames"), movie = join(folder, "120.mp4");
const knight = spritePath("knight");

/** Runs `animate` with an empty cache and a new output folder. */
async function animate(...args: string[]): Promise<Cost> {
  const own = await Deno.makeTempDir({ dir: folder });
  const cli = ["--config", inProject("deno.json"), inProject("lib/cli/main.ts")];
  return await measure([...cli, "animate", ...args, "-q", "-o", join(own, "out")], {
    SPRITEREEL_CACHE: join(own, "cache"),
  });
}

interface Limit {
  readonly seconds?: number;
  readonly megabytes?: number;
}

/** Prints a row, and fails the benchmark if it is over a limit. */
function report(
  name: string,
  cost: Cost,
  limit: Limit = {},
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

function decodeOnly(): Promise<Cost> {
  const script = inProject("tests/bench/speed/decode.ts");
  return measure(["--config", inProject("deno.json"), script, frames]);
}

const shortMovie = once(async () => {
  await writeMovie(frames, movie);
  return await againstBaseline("720p mp4, 120 frames", ["--video", movie]);
});

/** The two take turns, so that other work on the machine slows both alike. */
async function againstBaseline(
  name: string,
  args: string[],
  aim?: Limit,
  runs = RUNS,
): Promise<Cost> {
  const kind = args.includes(movie) ? "movie" : "frames";
  const floors: Cost[] = [];
  const cost = await typical(runs, async () => {
    floors.push(
      await (kind === "movie"
        ? measureProgram(["ffmpeg", "-i", movie, "-f", "null", "-"])
        : decodeOnly()),
    );
    return await animate(...args);
  });
  const [wall, cpu] = (["seconds", "cpu"] as const)
    .map((key) => median(floors.slice(1).map((floor) => floor[key])));
  const ratios = `${(cost.seconds / wall).toFixed(1)}× wall, ${(cost.cpu / cpu).toFixed(1)}× CPU`;
  return report(
    `${name}: ${ratios}`,
    cost,
    aim ?? { seconds: MOST_OVER_DECODING[kind] * wall, megabytes: 400 },
  );
}

const CASES: Record<string, () => Promise<unknown>> = {
  alone: () => againstBaseline("33 frames of 384², alone", ["--video", frames]),
  async clip() {
    await againstBaseline("33 frames of 384², with the sprite", [knight, "--video", frames]);
    await againstBaseline("33 frames of 384², off the grid", ["--video", frames, "--size", "48"]);
  },
  async puppet() {
    for (const [height, aim] of PUPPET_AIMS) {
      const sprite = join(folder, `${height}.png`);
      await writeKnight(sprite, height);
      for (const action of ["walks", "attacks"]) {
        await againstBaseline(`Puppet, ${height} px, ${action}`, [sprite, "--action", action], aim);
      }
    }
  },
  movie: shortMovie,
  async long() {
    const short = await shortMovie(), long = join(folder, "1200.mp4");
    const limit = {
      seconds: 10 * short.seconds,
      megabytes: Math.round(MOST_GROWTH * short.megabytes),
    };
    await repeatMovie(movie, long);
    report("720p mp4, 1200 frames", await animate("--video", long), limit);
  },
  async huge() {
    const huge = join(folder, "4k.mp4");
    await writeMovie(frames, huge, 3);
    report("4K mp4, 120 frames", await animate("--video", huge), { megabytes: 600 });
  },
  async sheets() {
    const own = join(folder, "sheets"), theirs = Deno.env.get("SHEETS");
    await writeSheets(own);
    for (const from of theirs ? [own, theirs] : [own]) {
      const names = [...Deno.readDirSync(from)].map(({ name }) => name).sort();
      for (const name of names.filter((name) => name.endsWith(".png"))) {
        const args = ["--sheet", join(from, name)];
        await againstBaseline(name, args, { seconds: 3, megabytes: 500 }, 2);
      }
    }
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
