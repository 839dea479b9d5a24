import type { Point } from "./bitmap.ts";

/** The ways that a character can face, clockwise from the top of the screen. */
export const DIRECTIONS = [
  "north",
  "north-east",
  "east",
  "south-east",
  "south",
  "south-west",
  "west",
  "north-west",
] as const;

export type Direction = typeof DIRECTIONS[number];

/** One step in each direction, with y down as in an image. Diagonals are not normalised. */
export const VECTORS: Readonly<Record<Direction, Point>> = {
  "north": { x: 0, y: -1 },
  "north-east": { x: 1, y: -1 },
  "east": { x: 1, y: 0 },
  "south-east": { x: 1, y: 1 },
  "south": { x: 0, y: 1 },
  "south-west": { x: -1, y: 1 },
  "west": { x: -1, y: 0 },
  "north-west": { x: -1, y: -1 },
};

/** The direction that a mirror shows. North and south are their own. */
export function mirrorOf(direction: Direction): Direction {
  return DIRECTIONS[(DIRECTIONS.length - DIRECTIONS.indexOf(direction)) % DIRECTIONS.length];
}

/** Reads a name such as `walk-south-east`. One that ends in no direction gives `undefined`. */
export function splitDirection(name: string): { action: string; direction: Direction } | undefined {
  const match = /^(.+?)-((?:north|south)(?:-(?:east|west))?|east|west)$/s.exec(name);
  return match ? { action: match[1], direction: match[2] as Direction } : undefined;
}
