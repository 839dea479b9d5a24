import type { Action } from "../pose.ts";
import { attack } from "./attack.ts";
import { collapse } from "./collapse.ts";
import { explode } from "./explode.ts";
import { fly } from "./fly.ts";
import { hit } from "./hit.ts";
import { hop } from "./hop.ts";
import { idle } from "./idle.ts";
import { run } from "./run.ts";
import { runBackward } from "./run_backward.ts";
import { vanish } from "./vanish.ts";
import { walk } from "./walk.ts";
import { wobble } from "./wobble.ts";

/** Everything that the puppet can act. A new action is one file and one entry here. */
export const ACTIONS: readonly Action[] = [
  idle,
  walk,
  run,
  runBackward,
  hop,
  fly,
  wobble,
  attack,
  hit,
  collapse,
  vanish,
  explode,
];
