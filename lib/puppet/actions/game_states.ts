// The states of a platformer or a top-down game, beyond getting about, striking and dying.

import apex from "../../../recipes/actions/apex.json" with { type: "json" };
import block from "../../../recipes/actions/block.json" with { type: "json" };
import cast from "../../../recipes/actions/cast.json" with { type: "json" };
import climb from "../../../recipes/actions/climb.json" with { type: "json" };
import crouch from "../../../recipes/actions/crouch.json" with { type: "json" };
import dash from "../../../recipes/actions/dash.json" with { type: "json" };
import fall from "../../../recipes/actions/fall.json" with { type: "json" };
import land from "../../../recipes/actions/land.json" with { type: "json" };
import rise from "../../../recipes/actions/rise.json" with { type: "json" };
import roll from "../../../recipes/actions/roll.json" with { type: "json" };
import shoot from "../../../recipes/actions/shoot.json" with { type: "json" };
import swim from "../../../recipes/actions/swim.json" with { type: "json" };
import thrust from "../../../recipes/actions/thrust.json" with { type: "json" };
import { keyed, type Row } from "./plays.ts";

const HEAD_ON = 'It would show sides that the sprite does not have. Use a side view, or "darts".';

/** Rows of the table of actions. "Dashes" asks for a run and "thrusts" for an attack. */
export const GAME_ROWS: readonly Row[] = [
  {
    ...keyed(rise),
    words: /^(rises?|rising|ascend(s|ing)?)$/,
    covers: /^(through|mid-?air|upwards?)$/,
  },
  {
    ...keyed(apex),
    words: /^(apex|hang(s|ing)?)$/,
    covers: /^(mid-?air|top|knees|tucked)$/,
  },
  {
    ...keyed(fall),
    words: /^(fall(s|ing)?|fell|plummet(s|ed|ing)?|plung(e[sd]?|ing)|free-?fall(s|ing)?)$/,
    covers: /^(through|mid-?air|sky|arms|raised|flail(s|ing)?)$/,
  },
  {
    ...keyed(land),
    words: /^(land(s|ed|ing)?|alight(s|ed|ing)?)$/,
    covers: /^(from|fall|above|ben[dt](s|ing)?|knees|dust|straightens)$/,
  },
  {
    ...keyed(crouch),
    words: /^(crouch(es|ed|ing)?|(duck|cower)(s|ed|ing)|duck|squat(s|ted|ting)?|kneel(s|ing)?)$/,
    covers: /^(stays?|there|ben[dt](s|ing)?|knees)$/,
  },
  {
    ...keyed(climb),
    words: /^((climb|clamber)(s|ed|ing)?)$/,
    covers: /^(ladder|rope|wall|vine|hand|over)$/,
  },
  {
    ...keyed(roll),
    words: /^((roll|somersault)(s|ed|ing)?|(tumbl|dodg)(e[sd]?|ing))$/,
    covers: /^(tucks?|into|ball|head|over|heels)$/,
    unseen: { front: HEAD_ON, back: HEAD_ON, "top-down": HEAD_ON },
  },
  {
    ...keyed(swim),
    words: /^(swim(s|ming)?|swam|paddl(e[sd]?|ing))$/,
    covers: /^((under)?water|through|strokes?|arms)$/,
  },
  {
    ...keyed(dash),
    words: /^((dart|bolt|zoom)(s|ed|ing)|dart|dash|air-?dash(es|ed|ing)?)$/,
    covers: /^(leaning|skids?|stop|speed)$/,
  },
  {
    ...keyed(shoot),
    words: /^(shoot(s|ing)?|shot|fire[sd]|firing)$/,
    covers: /^(aims?|straight|ahead|gun|pistol|rifle|bullet|recoil|once)$/,
  },
  {
    ...keyed(cast),
    words: /^(cast(s|ing)?|conjur(e[sd]?|ing)|summon(s|ed|ing)?)$/,
    covers: /^(spells?|magic|bright|sparks|swirl|from|hands?|staff|wand|raise[sd])$/,
  },
  {
    ...keyed(block),
    words: /^((block|guard|defend|deflect)(s|ed|ing)?|parr(y|ies|ied|ying))$/,
    covers: /^(blow|shield|raise[sd]|braces)$/,
  },
  {
    ...keyed(thrust),
    words: /^((pok|pierc|impal)(e[sd]?|ing)|(skewer|thrust)(s|ed|ing)?|spears)$/,
    covers: /^(straight|ahead|spear|lance|blade|draws|back)$/,
  },
];
