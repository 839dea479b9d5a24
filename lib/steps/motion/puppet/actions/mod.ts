import type { Action } from "../pose.ts";
import { collapse } from "./collapse.ts";
import { attack, hit } from "./combat.ts";
import { explode } from "./explode.ts";
import { fly } from "./fly.ts";
import { run, runBackward, walk } from "./gaits.ts";
import { hop, idle, wobble } from "./in_place.ts";
import { OBJECT_ROWS } from "./objects/mod.ts";
import { actionFrom, type Row } from "./plays.ts";
import { vanish } from "./vanish.ts";

const ROWS: readonly Row[] = [
  {
    ...idle,
  },
  {
    ...walk,
  },
  {
    ...run,
  },
  {
    ...runBackward,
  },
  {
    ...hop,
  },
  {
    ...fly,
  },
  {
    ...wobble,
  },
  {
    ...attack,
  },
  {
    ...hit,
  },
  {
    ...collapse,
  },
  {
    ...vanish,
  },
  {
    ...explode,
  },
  ...OBJECT_ROWS,
];

/** Everything that the puppet can act. Sentences and messages draw on this table. */
export const ACTIONS: readonly Action[] = ROWS.map(actionFrom);
