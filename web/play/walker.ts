// A character under the player's keys, moved as a game would move it.

import { sum } from "../../lib/base/numbers.ts";
import type { ViewerData } from "../../lib/display/viewer/data.ts";
import type { Point } from "../../lib/image/bitmap.ts";
import { type Direction, splitDirection, VECTORS } from "../../lib/image/direction.ts";
import { frameAt } from "../shared/playback.ts";

/** One animation of a character or of a variant. Its name may end in a direction. */
export interface Role {
  readonly character: string;
  readonly name: string;
  readonly data: ViewerData;
}

/** What to draw now. */
export interface Pose {
  readonly role: Role;
  readonly frame: number;
  readonly flipped: boolean;
  /** The frame's travel, turned the way that it faces. */
  readonly offset: Point;
}

const RESTING = /idle|stand|breath/i;
/** The actions to move with, in the order of preference. */
const GAITS = [/walk/i, /run/i, /fly|swim|hover/i];
const STILL: Point = { x: 0, y: 0 };

function actionOf({ name }: Role): string {
  return splitDirection(name)?.action ?? name;
}

function directionOf({ name }: Role): Direction | undefined {
  return splitDirection(name)?.direction;
}

export class Walker {
  /** Where its pivot is, in art pixels from the middle of the field. */
  position = STILL;
  /** The characters that the player says are drawn the other way than their recipes have it. */
  readonly #turned = new Set<string>();
  character = "";
  #heading: Point = VECTORS.south;
  /** The last way that it went across, which a walk up or down does not change. */
  #side = 1;
  #gait = "";
  #rest = "";
  #once?: string;
  #action = "";
  /** The share of the action that has played. Turning keeps it, and so keeps the step. */
  #phase = 0;

  constructor(readonly roles: readonly Role[], character: string) {
    this.become(character);
    if (this.drawnFacingLeft) this.#side = -1;
  }

  get actions(): string[] {
    return [...new Set(this.#own().map(actionOf))];
  }

  get action(): string {
    return this.#action;
  }

  /** The way that the playing action is drawn, if it has no directions. */
  get drawnFacingLeft(): boolean {
    return this.#role().data.facing === "left" !== this.#turned.has(this.character);
  }

  set drawnFacingLeft(left: boolean) {
    if (left !== this.drawnFacingLeft && !this.#turned.delete(this.character)) {
      this.#turned.add(this.character);
    }
  }

  get hasDirections(): boolean {
    return this.#own().some(directionOf);
  }

  /** Changes to another character or variant, which goes on with the action if it has it. */
  become(character: string): void {
    this.character = character;
    const { actions } = this;
    const loops = this.#own().filter(({ data }) => data.loop).map(actionOf);
    if (!actions.includes(this.#gait)) {
      const gaits = GAITS.flatMap((gait) => loops.filter((name) => gait.test(name)));
      this.#gait = gaits[0] ?? loops[0] ?? actions[0];
    }
    if (!actions.includes(this.#rest)) {
      this.#rest = loops.find((name) => RESTING.test(name)) ?? this.#gait;
    }
    if (actions.includes(this.#action)) return;
    this.#once = undefined;
    this.#start(this.#rest);
  }

  /** Plays a single action once. A loop stays, and unless it is an idle, is the one to move with. */
  play(action: string): void {
    this.#start(action);
    this.#once = this.#role().data.loop ? undefined : action;
    if (this.#once) return;
    this.#rest = action;
    if (!RESTING.test(action)) this.#gait = action;
  }

  /** Goes on by some milliseconds, and by `distance` pixels if the keys `push` it some way. */
  advance(ms: number, push: Point, distance: number): void {
    const length = Math.hypot(push.x, push.y);
    if (length) {
      this.#heading = push;
      this.#side = push.x || this.#side;
      this.#moveBy(push.x * distance / length, push.y * distance / length);
    }
    const wanted = this.#once ?? (length ? this.#gait : this.#rest);
    if (wanted !== this.#action) this.#start(wanted);
    const { durations, loop } = this.#role().data;
    // A character with no loop waits on its first frame.
    if (!loop && !this.#once) return;
    const phase = this.#phase + ms / sum(durations);
    if (phase < 1 || loop) {
      this.#phase = phase % 1;
      return;
    }
    // The body stays where its travel has left it.
    const { x, y } = this.#poseAt(durations.length - 1).offset;
    this.#moveBy(x, y);
    this.#once = undefined;
    this.#start(length ? this.#gait : this.#rest);
  }

  get pose(): Pose {
    const { data } = this.#role();
    return this.#poseAt(frameAt(data, this.#phase * sum(data.durations)));
  }

  #poseAt(frame: number): Pose {
    const role = this.#role();
    const flipped = !directionOf(role) && this.#side < 0 !== this.drawnFacingLeft;
    const { x, y } = role.data.offsets?.[frame] ?? STILL;
    return { role, frame, flipped, offset: { x: flipped ? -x : x, y } };
  }

  /** The action in the direction nearest to the heading. Of two as near, the last side wins. */
  #role(): Role {
    const nearness = (role: Role): number => {
      const direction = directionOf(role);
      if (!direction) return -Infinity;
      const { x, y } = VECTORS[direction];
      const tieBreak = x * this.#side / 100;
      return (x * this.#heading.x + y * this.#heading.y) / Math.hypot(x, y) + tieBreak;
    };
    return this.#own().filter((role) => actionOf(role) === this.#action)
      .reduce((best, role) => nearness(role) > nearness(best) ? role : best);
  }

  #own(): Role[] {
    return this.roles.filter(({ character }) => character === this.character);
  }

  #start(action: string): void {
    this.#action = action;
    this.#phase = 0;
  }

  #moveBy(x: number, y: number): void {
    this.position = { x: this.position.x + x, y: this.position.y + y };
  }
}
