// The moves of bodies that do not step. Lengths are shares of the body's size.

import { type Move, START } from "./moves.ts";

type Moves = Readonly<Record<string, readonly Move[]>>;

const REST: Move = {};

/** What reads on any body, whether it squashes or only tilts. */
export const WHOLE = {
  attack: [
    START,
    { stretch: -0.1, bend: -0.08, forward: -0.05 },
    { stretch: -0.22, bend: -0.16, forward: -0.12, hold: 2 },
    { stretch: 0.16, bend: 0.22, forward: 0.14, up: 0.14, effect: "speed lines" },
    { stretch: -0.16, bend: 0.22, forward: 0.32, effect: "clash", event: "hit", hold: 2 },
    { stretch: 0.06, bend: -0.06, forward: 0.2, up: 0.08 },
    { stretch: -0.08, forward: 0.06 },
    REST,
  ],
  thrust: [
    START,
    { stretch: 0.06, bend: -0.06, forward: -0.08 },
    { stretch: 0.12, bend: -0.12, forward: -0.14, hold: 2 },
    { stretch: -0.24, bend: 0.14, forward: 0.2, effect: "speed lines" },
    { stretch: -0.1, bend: 0.14, forward: 0.3, effect: "clash", event: "hit", hold: 2 },
    { forward: 0.18 },
    { stretch: 0.04, forward: 0.06 },
    REST,
  ],
  shoot: [
    START,
    { stretch: 0.08, bend: -0.05, forward: -0.01 },
    { stretch: 0.16, bend: -0.13, forward: -0.04, hold: 2 },
    { stretch: -0.2, bend: 0.16, forward: 0.03, effect: "muzzle flash", event: "hit", hold: 2 },
    { stretch: -0.08, forward: -0.1, effect: "shot" },
    { stretch: 0.05, bend: -0.05, forward: -0.05 },
    REST,
  ],
  cast: [
    START,
    { stretch: -0.1 },
    { stretch: -0.18, effect: "gathering", hold: 2 },
    { stretch: 0.18, up: 0.1, effect: "burst", event: "hit", hold: 2 },
    { stretch: 0.06, up: 0.12, effect: "sparks" },
    { up: 0.05 },
    { stretch: -0.08 },
    REST,
  ],
  block: [
    START,
    { stretch: -0.1, bend: -0.05, forward: -0.02 },
    { stretch: -0.2, bend: -0.12, forward: -0.04, hold: 2 },
    { stretch: -0.24, bend: -0.16, forward: -0.12, effect: "clash", event: "block", hold: 2 },
    { stretch: -0.16, bend: -0.1, forward: -0.08, hold: 2 },
    { stretch: 0.04, forward: -0.03 },
    REST,
  ],
  dash: [
    START,
    { stretch: 0.08, bend: -0.12, forward: -0.08, hold: 2 },
    { stretch: -0.24, bend: 0.2, forward: 0.16, effect: "speed lines" },
    { stretch: -0.2, bend: 0.2, forward: 0.26, effect: "speed lines", hold: 2 },
    { stretch: 0.1, bend: -0.12, forward: 0.24, hold: 2 },
    { stretch: -0.05, forward: 0.1 },
    REST,
  ],
  wobble: [1, -1].flatMap((way) => [
    // The second dip is shallower, so that the two halves of the loop differ.
    { stretch: way > 0 ? -0.12 : -0.07 },
    { bend: way * 0.09 },
    { bend: way * 0.15, stretch: 0.08, hold: 2 },
    { bend: way * 0.13, hold: 2 },
    { bend: way * 0.07, stretch: -0.06 },
  ]),
  rise: [0.22, 0.18, 0.14, 0.18].map((stretch, i) => ({
    stretch,
    up: i % 3 ? 0.12 : 0.08,
    hold: 2,
  })),
  apex: [0.06, -0.04, -0.1, -0.04].map((stretch, i) => ({
    stretch,
    up: i % 3 ? 0.16 : 0.11,
    hold: 2,
  })),
  fall: [
    { stretch: 0.14, bend: 0.04, up: 0.12, hold: 2 },
    { stretch: 0.2, up: 0.08, hold: 2 },
    { stretch: 0.14, bend: -0.04, up: 0.12, hold: 2 },
    { stretch: 0.08, up: 0.16, hold: 2 },
  ],
  land: [
    { stretch: 0.12, up: 0.36 },
    { stretch: 0.18, up: 0.16 },
    { stretch: -0.3, event: "footstep", hold: 2 },
    { stretch: -0.14, up: 0.02 },
    { stretch: 0.08, up: 0.06, hold: 2 },
    { stretch: -0.05 },
    REST,
  ],
  crouch: [START, { stretch: -0.14 }, { stretch: -0.38, hold: 2 }, { stretch: -0.3, hold: 4 }],
  roll: [0, 45, 90, 135, 180, 225, 270, 315].map((turn) => ({ turn })),
  swim: [
    { stretch: 0.08, bend: -0.05, forward: -0.04, up: 0.06, hold: 2 },
    { stretch: 0.12, bend: -0.08, forward: -0.06, up: 0.04, hold: 2 },
    { stretch: -0.16, bend: 0.14, forward: 0.04, up: 0.1, hold: 2 },
    { stretch: -0.1, bend: 0.1, forward: 0.08, up: 0.16, hold: 2 },
    { bend: 0.05, forward: 0.06, up: 0.16, hold: 2 },
    { forward: 0.01, up: 0.11, hold: 2 },
  ].map((move) => ({ ...move, effect: "bubbles" })),
  climb: [
    { stretch: -0.14, hold: 2 },
    { stretch: 0.06, hold: 2 },
    { stretch: 0.24, hold: 2 },
    { stretch: 0.06, up: 0.12, hold: 2 },
    { stretch: -0.14, up: 0.16, hold: 2 },
    { stretch: -0.18, up: 0.07, hold: 2 },
  ],
  hit: [
    START,
    { stretch: 0.1, bend: -0.12, forward: -0.07, effect: "flash", hold: 2 },
    { stretch: 0.05, bend: -0.24, forward: -0.18, up: 0.1, hold: 2 },
    { bend: -0.14, forward: -0.24, up: 0.05 },
    { stretch: -0.16, bend: 0.1, forward: -0.2 },
    { stretch: -0.07, forward: -0.12 },
    { stretch: 0.04, forward: -0.04 },
    REST,
  ],
} satisfies Moves;

/** A low leap, forward if `way` is 1 and backward if it is -1. */
const bound = (way: number): Move[] => [
  { stretch: -0.07 },
  { stretch: -0.14, bend: -0.05 * way },
  { stretch: 0.1, bend: 0.1 * way },
  { stretch: 0.06, bend: 0.1 * way, up: 0.11 },
  { bend: 0.05 * way, up: 0.16 },
  { stretch: -0.04, up: 0.16 },
  { bend: -0.05 * way, up: 0.1 },
  { stretch: 0.05, bend: -0.05 * way, up: 0.03 },
];

/** What a body without bones does in place of breathing and stepping. */
export const SOFT = {
  idle: [0, -0.06, -0.12, -0.08, 0, 0.06, 0.1, 0.04].map((stretch) => ({ stretch, hold: 2 })),
  walk: [
    {},
    { stretch: -0.06, bend: -0.05 },
    { stretch: -0.12, bend: -0.05 },
    { stretch: 0.05, bend: 0.05 },
    { stretch: 0.09, bend: 0.1, up: 0.04 },
    { bend: 0.05, forward: 0.04, up: 0.04 },
    { stretch: -0.06, bend: 0.05, forward: 0.04 },
  ].map((move) => ({ ...move, hold: 2 })),
  run: bound(1),
  "run backward": bound(-1),
  hop: [
    { hold: 2 },
    { stretch: -0.08 },
    { stretch: -0.18, hold: 2 },
    { stretch: 0.14, up: 0.06 },
    { stretch: 0.06, up: 0.2 },
    { up: 0.28 },
    { stretch: -0.05, up: 0.3, hold: 2 },
    { up: 0.24 },
    { stretch: 0.09, up: 0.1 },
    { stretch: -0.2 },
    { stretch: -0.09 },
  ],
} satisfies Moves;

/** A plant's death. */
export const WILTING: readonly Move[] = [
  START,
  { stretch: 0.16, bend: -0.2, hold: 2 },
  { bend: 0.1 },
  { stretch: -0.2, bend: 0.3 },
  { stretch: -0.45, bend: 0.5 },
  { stretch: -0.7, bend: 0.6, event: "thud" },
  { stretch: -0.55, bend: 0.55, hold: 2 },
  { stretch: -0.65, bend: 0.6, hold: 4 },
];

/** Rises and sinks over one beat of the wings, tilted by `bend`. */
const cruise = (bend: number, forward: number): Move[] =>
  [0, 0, 0.04, 0.08, 0.08, 0.04].map((up) => ({ bend, forward, up }));

/** What a flier does in the air in place of what others do on the ground. */
export const AIRBORNE = {
  run: cruise(0.16, 0.01),
  "run backward": cruise(-0.14, -0.01),
  hop: [0, -0.06, -0.08, 0.06, 0.22, 0.32, 0.36, 0.36, 0.32, 0.24, 0.14, 0.05].map((up) => ({
    up,
  })),
  wobble: [0, 0.1, 0.16, 0.16, 0.1, 0, 0, -0.1, -0.16, -0.16, -0.1, 0].map((bend) => ({ bend })),
  attack: [
    START,
    { bend: -0.1, forward: -0.06, up: 0.08 },
    { bend: -0.18, forward: -0.12, up: 0.18, hold: 3 },
    { bend: 0.3, forward: 0.1, up: 0.06, effect: "speed lines" },
    { bend: 0.3, forward: 0.3, up: -0.06, effect: "clash", event: "hit", hold: 2 },
    { bend: -0.14, forward: 0.26, up: 0.04 },
    { bend: -0.1, forward: 0.16, up: 0.08 },
    { forward: 0.06, up: 0.04 },
    {},
  ],
  rise: [0, 0.04, 0.1, 0.14, 0.1, 0.04].map((up) => ({ bend: -0.12, up })),
  apex: [0.1, 0.1, 0.14, 0.18, 0.18, 0.14].map((up) => ({ up })),
  fall: [0.12, 0.08, 0.04, 0.04, 0.08, 0.12].map((up) => ({ bend: -0.2, up })),
  land: [
    ...[0.4, 0.34, 0.26].map((up) => ({ up })),
    ...[0.18, 0.12, 0.07, 0.03].map((up) => ({ bend: -0.12, forward: -0.01, up })),
    { up: -0.04, event: "footstep" },
    { up: -0.04 },
    { hold: 3 },
  ],
  climb: [0, 0, 0.08, 0.16, 0.14, 0.07].map((up) => ({ bend: -0.2, forward: 0.01, up })),
} satisfies Moves;

/** A rigid thing rocks from one corner of its base to the other. */
const rock = (bend: number, up: number, hold: number): Move[] =>
  [1, -1].flatMap((way) => [{ hold }, { bend: way * bend, hold }, { bend: way * bend, up, hold }]);

/** What a rigid thing does in place of bending. */
export const RIGID = {
  idle: [0, 0.06, 0.12, 0.06].map((up, i) => ({ up, hold: i % 2 ? 2 : 4 })),
  walk: rock(0.11, 0.05, 2),
  run: rock(0.14, 0.14, 1),
  wobble: [1, -1].flatMap((way) => [
    {},
    { bend: way * 0.1 },
    { bend: way * 0.17, hold: 3 },
    { bend: way * 0.1 },
  ]),
  hop: [{ hold: 3 }, ...[0.16, 0.28, 0.34, 0.34, 0.28, 0.16, 0, 0.06].map((up) => ({ up }))],
  collapse: [
    START,
    { bend: 0.12, hold: 2 },
    {},
    { bend: -0.16, hold: 2 },
    { turn: -40, forward: -0.12 },
    { turn: -70, forward: -0.24 },
    { turn: -90, forward: -0.3, event: "thud" },
    { turn: -90, forward: -0.32, up: 0.08 },
    { turn: -90, forward: -0.34, hold: 4 },
  ],
  fly: [0, 0.04, 0.1, 0.15, 0.1, 0.04].map((up, i) => ({ up, hold: i % 3 ? 2 : 4 })),
} satisfies Moves;
