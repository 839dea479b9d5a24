import { readSentence } from "../../lib/puppet/sentence.ts";
import { perform, performerOf } from "../../lib/steps/motion/puppet/perform.ts";
import { grid } from "../support/grid.ts";

export const PAD = 24;

/** Acts a sentence as a recipe would, with the sprite's top left at `PAD`. */
export function act(sprite, sentence, { manner, ...words } = {}) {
  const read = readSentence(sentence), side = Math.max(sprite.width, sprite.height) + 2 * PAD;
  return perform(sprite, read.action, {
    ...performerOf({ view: "side", action: sentence, ...words }),
    ...{ side, origin: { x: PAD, y: PAD }, seed: 1, manner: { ...read.manner, ...manner } },
  });
}

/** Rows of letters, each given with how often it repeats. */
export const rows = (...runs) =>
  grid(runs.flatMap(([count, row]) => Array(count).fill(row)).join(" "));

export const ROBE = rows(
  [1, "...####..."],
  [4, "..#yyyy#.."],
  [6, ".#bbbbbb#."],
  [8, "#bbbbbbbb#"],
  [1, "##########"],
);

/** A figure on two legs, with a white and blue face. */
export const BIPED = grid(`
  ..########..
  .#yyyyyyyy#.
  .#yyyyyyyy#.
  .#yyyyyyyy#.
  .#yywbywby#.
  .#yywbywby#.
  .#yyyyyyyy#.
  ..#yyyyyy#..
  .#rrrrrrrr#.
  .#rrrrrrrr#.
  .#rrrrrrrr#.
  .#rrrrrrrr#.
  .#rrrrrrrr#.
  .#rrr##rrr#.
  .#gg#..#gg#.
  .#gg#..#gg#.
  .#gg#..#gg#.
  .#gg#..#gg#.
  #ggg#..#ggg#
  .###....###.`);

export const BEAST = grid(`
  ..............#####.
  .............#yyyyy#
  .#############yywby#
  #yyyyyyyyyyyyyyyyyy#
  #yyyyyyyyyyyyyyyyy#.
  #yyyyyyyyyyyyyyyyy#.
  #yy##yy###yyy##yyy#.
  #y#..#y#..#y#..#y#..
  #y#..#y#..#y#..#y#..
  #y#..#y#..#y#..#y#..
  .#....#....#....#...`);

export const BLOB = grid(`
  ....######....
  ..##gggggg##..
  .#gggggggggg#.
  #gggggggggggg#
  #ggggwbggwbgg#
  #gggggggggggg#
  #gggggggggggg#
  #gggggggggggg#
  #gggggggggggg#
  .############.`);
