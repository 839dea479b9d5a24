import attack from "../../../recipes/actions/attack.json" with { type: "json" };
import collapse from "../../../recipes/actions/collapse.json" with { type: "json" };
import hit from "../../../recipes/actions/hit.json" with { type: "json" };
import hop from "../../../recipes/actions/hop.json" with { type: "json" };
import idle from "../../../recipes/actions/idle.json" with { type: "json" };
import run from "../../../recipes/actions/run.json" with { type: "json" };
import runBackward from "../../../recipes/actions/run-backward.json" with { type: "json" };
import shoot from "../../../recipes/actions/shoot.json" with { type: "json" };
import thrust from "../../../recipes/actions/thrust.json" with { type: "json" };
import walk from "../../../recipes/actions/walk.json" with { type: "json" };
import type { Action } from "../pose.ts";
import { partOf } from "../autorig/mod.ts";
import { WHOLE } from "./creatures/limbless.ts";
import { moving } from "./creatures/moves.ts";
import { explode } from "./explode.ts";
import { flying } from "./fly.ts";
import { GAME_ROWS } from "./game_states.ts";
import { OBJECT_ROWS } from "./objects/mod.ts";
import { actionFrom, keyed, type Row } from "./plays.ts";
import { vanish } from "./vanish.ts";

const ROWS: readonly Row[] = [
  {
    ...keyed(idle),
    words:
      /^(idl(e[sd]?|ing)|breath(s|e[sd]?|ing)?|stand(s|ing)?|(wait|rest|pant)(s|ed|ing)?|bob(s|bed|bing)?)$/,
  },
  {
    ...keyed(walk),
    words:
      /^((walk|stroll|march|crawl|creep|sneak|wander|slither|stomp)(s|es|ed|ing)?|(waddl|trudg|shuffl|strid|slid)(e[sd]?|ing)|step(s|ped|ping))$/,
  },
  {
    ...keyed(run),
    words:
      /^(ran|run(s|ning)?|jog(s|ged|ging)?|trot(s|ted|ting)?|(sprint|rush|gallop|scamper)(s|es|ed|ing)?|dash(es|ed|ing)|(rac|charg)(es|ed|ing)|scurr(y|ies|ied|ying)|flee(s|ing)?)$/,
  },
  {
    ...keyed(runBackward),
    words: /^(backpedal(s|l?ed|l?ing)?|retreat(s|ed|ing)?)$/,
  },
  {
    ...keyed(hop),
    words: /^(hop(s|ped|ping)?|(jump|leap|spring)(s|ed|ing)?|leapt|bounc(e[sd]?|ing))$/,
  },
  {
    name: "fly",
    mode: "loop",
    words:
      /^(fl(y|ies|ying|ew|ight)|(hover|float|flutter|soar|drift)(s|ed|ing)?|flap(s|ped|ping)?|(glid|levitat)(e[sd]?|ing))$/,
    covers: /^(bob(s|bing)?|beating|mid-?air|sky|through|above)$/,
    tempo: 1.1,
    beats: flying,
  },
  {
    name: "wobble",
    mode: "loop",
    words:
      /^((wobbl|jiggl|wiggl|danc|trembl|shak|wriggl)(e[sd]?|ing)|shook|(sway|rock|quiver|shiver|teeter)(s|ed|ing)?)$/,
    covers: /^(from|back|forth|like|jelly|wind|breeze|left|right)$/,
    beats: moving(WHOLE.wobble),
  },
  {
    ...keyed(attack),
    instead: (rig) =>
      rig.traits.shoots ? shoot : rig.traits.armed && !partOf(rig, "held") ? thrust : undefined,
    words:
      /^((attack|kick|claw|fight|swing)(s|ed|ing)?|(slash|punch|smash|bash)(es|ed|ing)?|(strik|bit|lung|swip|slic|pounc)(es?|ing)|lunged|swiped|sliced|struck|swung|(stab|jab|chop|slam)(s|[bpm]ed|[bpm]ing)?|hits|hitting)$/,
    covers:
      /^(winds?|wind-?up|recovers?|arc|blade|axe|hammer|club|staff|fists?|out|once|enemy|back|returns?)$/,
  },
  {
    ...keyed(hit),
    words:
      /^(hit|hurt(s|ing)?|(flinch)(es|ed|ing)?|(recoil|stagger|reel)(s|ed|ing)?|winc(e[sd]?|ing)|damaged?|injured|wounded|knock-?back|knocked)$/,
    covers: /^(flash(es|ing)?|white|back(wards?)?|recovers?|pain|from|by|blow|impact)$/,
  },
  {
    ...keyed(collapse),
    words:
      /^((collaps|toppl|crumpl)(e[sd]?|ing)|die[sd]?|dying|death|dead|(faint|melt|slump)(s|ed|ing)?|perish(es|ed|ing)?|defeated|killed|slain)$/,
    covers:
      /^(stagger(s|ing)?|falls?|over|back(wards?)?|l(ies?|ying)|flat|onto|into|puddle|heap|motionless)$/,
  },
  vanish,
  explode,
  ...GAME_ROWS,
  ...OBJECT_ROWS,
];

/** Everything that the puppet can act. Sentences and messages draw on this table. */
export const ACTIONS: readonly Action[] = ROWS.map(actionFrom);
