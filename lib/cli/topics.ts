// What the help teaches first, and how it groups the rest. The reference page groups alike.

/** A heading, the names under it separated by spaces, and perhaps which of them to use when. */
export type Topic = readonly [title: string, names: string, advice?: string];

/** The commands, by task. */
export const TASKS: readonly Topic[] = [
  ["Start here", "animate open export batch"],
  ["Correct a run", "edit history rig repair score"],
  ["Bring your own art", "import pixelate template"],
  ["Draw with ComfyUI", "sprite turn scene tile"],
  ["Build levels", "tileset map"],
  [
    "Set up ComfyUI",
    "setup check trial cache",
    "Run check first: it makes nothing. trial runs real jobs, for when check passes and something " +
    "still fails.",
  ],
  ["Experiment", "notebook sweep compare study"],
  ["Work from other programs", "mcp sequence request"],
];

/** A recipe's options, by task. */
export const OPTION_TOPICS: readonly Topic[] = [
  ["The action", "preset action description view mode motion effect direction"],
  [
    "Reading the sprite",
    "sprite sheet_cell sheet_index sprite_scale sprite_backdrop layers tag",
  ],
  [
    "Size",
    "frame_size margin size body_size canvas side",
    "A sprite keeps its own pixels, so most runs need none of these. Give --frame-size when the " +
    "game needs an exact size. --size and --body-size scale art that has no grid yet. --canvas " +
    "and --side set the square that the motion is made in.",
  ],
  ["Frames and timing", "frames fps pick reverse pingpong rhythm stabilize"],
  ["Colours", "palette colors extra_colors body_palette skin"],
  [
    "The puppet",
    "parts rig closed_eyes open_mouth effects",
    "If it moves the wrong pixels, paint over the mask that the rig command writes and give it to " +
    "--parts. --rig is for one quick correction without a file.",
  ],
  [
    "Your own video or sheet",
    "video as_drawn keep_shadow sheet rows sheet_row figures cuts",
  ],
  [
    "Video models",
    "seed tries best_of to guide polish hold pin length steps key wan wan_workflow hosted_model " +
    "hosted_seconds hosted_resolution",
    "For a better result give --tries, which stops at the first good video. --best-of always " +
    "makes them all, and is for servers that can run them side by side.",
  ],
  ["The redraw", "redraw denoise cell krea krea_workflow raster"],
  ["Gameplay data", "pivot points events travel"],
  ["Exports", "export name trim padding extrude max_width power_of_two"],
];

/** How one command's help begins. */
interface Lead {
  /** What follows `spritereel`. */
  readonly examples: readonly string[];
  /** The options that come first. The others go under `topics`, by default a recipe's. */
  readonly common?: string;
  readonly topics?: readonly Topic[];
}

/** The leads by command. */
export const LEADS: Readonly<Record<string, Lead>> = {
  spritereel: {
    examples: [
      'animate hero.png --action "walks" -o out/walk',
      "open out/walk",
      "export out/walk --to godot -o game/hero",
    ],
  },
  animate: {
    examples: [
      'animate hero.png --action "runs" -o out/run',
      "animate hero.png --preset idle --export godot -o out/idle",
      "animate out/run/recipe.json --fps 15 -o out/run",
    ],
    common: "action preset out export frames fps mode frame_size palette parts description tries",
  },
  edit: {
    examples: ["edit out/run --drop 2 --duration 0=200", "edit out/run --undo"],
    common: "drop order duration replace recolor flip event undo",
    topics: [
      ["Drawing", "pixel everywhere skin shift"],
      ["Points, and things to hold", "track points hold on grip behind baked"],
      ["Gameplay data", "pivot box mode"],
    ],
  },
  import: {
    examples: ["import hero.gif --export godot", "import strip.png --sheet-cell 48x48 --fps 8"],
    common: "out export tag sheet_cell fps mode",
  },
  batch: {
    examples: ["batch game.json --plan", "batch game.json --export godot -o out/game"],
    common: "out dry_run export motion frames fps frame_size palette colors tries new_videos",
  },
  sweep: {
    examples: ["sweep hero.png --preset walk --vary frames=6,8"],
    common: "vary action preset out dry_run description motion frames fps mode",
  },
  study: { examples: ["study --list"], common: "list out recipe wear" },
  export: { examples: ["export out/run out/idle --to godot,gif --name hero -o game/hero"] },
  history: { examples: ["history out/run", "history out/run --restore 1"] },
  rig: {
    examples: ["rig hero.png -o parts.png", "animate hero.png --preset walk --parts parts.png"],
  },
};

/** Puts each item under the first topic that names it, and what is left under `rest`. */
export function byTopic<T>(
  items: readonly T[],
  nameOf: (item: T) => string,
  topics: readonly Topic[],
  rest: string,
): { title: string; advice?: string; items: T[] }[] {
  const left = new Set(items);
  const groups = topics.map(([title, names, advice]) => ({
    title,
    advice,
    items: names.split(" ")
      .flatMap((name) => items.filter((item) => nameOf(item) === name && left.delete(item))),
  }));
  return [...groups, { title: rest, items: [...left] }].filter(({ items }) => items.length);
}
