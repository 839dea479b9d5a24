// The words of a rig. The workbench's page imports this file, so it imports nothing heavy.

/** The kinds of body that move differently. */
export const PLANS = [
  "biped",
  "quadruped",
  "robed",
  "flier",
  "blob",
  "crawler",
  "plant",
  "object",
] as const;
export type Plan = typeof PLANS[number];

/** Every part that a body can have, with its letter in a rig file and its colour in a mask. */
export const PARTS = {
  trunk: { letter: "T", color: "#ff00ff" },
  head: { letter: "H", color: "#00ffff" },
  right_arm: { letter: "A", color: "#ff8000" },
  left_arm: { letter: "a", color: "#8000ff" },
  right_leg: { letter: "L", color: "#ff0000" },
  left_leg: { letter: "l", color: "#0000ff" },
  right_foreleg: { letter: "F", color: "#ff8080" },
  left_foreleg: { letter: "f", color: "#0080ff" },
  right_middle_leg: { letter: "M", color: "#800000" },
  left_middle_leg: { letter: "m", color: "#000080" },
  held: { letter: "S", color: "#ffff00" },
  left_held: { letter: "s", color: "#808000" },
  cloth: { letter: "C", color: "#008080" },
  tail: { letter: "Q", color: "#80ff80" },
  right_wing: { letter: "W", color: "#00ff00" },
  left_wing: { letter: "w", color: "#008000" },
  shadow: { letter: "_", color: "#808080" },
} as const;
export type PartName = keyof typeof PARTS;
export const PART_NAMES = Object.keys(PARTS) as [PartName, ...PartName[]];

/** The points that give a figure's parts. `weapon` is the tip of what it holds. */
export const POINT_NAMES = [
  "neck",
  "hips",
  "right_hand",
  "left_hand",
  "right_foot",
  "left_foot",
  "weapon",
] as const;
export type PointName = typeof POINT_NAMES[number];

/** What a run's note says when a pose tore. The verdict repeats it. */
export const SIMPLER_RIG = "the puppet used a simpler rig";

/** The letter of a pixel whose part is left to the puppet to find, or that is transparent. */
export const UNSAID = ".";

/** The part of each pixel of a sprite, row by row, where it is known. */
export type PartMap = readonly (PartName | undefined)[];

const BY_LETTER = new Map<string, PartName>(PART_NAMES.map((name) => [PARTS[name].letter, name]));

/** The parts that rows of letters name. */
export function namesIn(rows: readonly string[]): PartMap {
  return [...rows.join("")].map((letter) => BY_LETTER.get(letter));
}

/** Parts as rows of letters. */
export function rowsOf(names: PartMap, width: number): string[] {
  const letters = Array.from(names, (name) => name ? PARTS[name].letter : UNSAID).join("");
  return letters.match(new RegExp(`.{${width}}`, "g"))!;
}

/** A part without its side: `arm` for both arms. */
export function kindOf(name: PartName): string {
  return name.replace(/^(right|left)_/, "");
}

/** The like part on the other side, or the part itself if there is only one. */
export function twinOf(name: PartName): PartName {
  return PART_NAMES.find((other) => other !== name && kindOf(other) === kindOf(name)) ?? name;
}
