import { InputError } from "../base/errors.ts";
import { type Bitmap, createBitmap, type Point } from "../image/bitmap.ts";
import { fitFrames, parseSize } from "../image/frame_size.ts";
import {
  artAt,
  besideFrames,
  type Drawn,
  moveArt,
  showsAtFirst,
  stackOf,
} from "../image/layers.ts";
import {
  eventsAfter,
  isOneTag,
  type Layer,
  playOrder,
  type Reel,
  type Tag,
} from "../image/reel.ts";
import { limitColors } from "../vision/raster/limit_colors.ts";
import { distinct, stemOf } from "./names.ts";
import type { Format } from "./options.ts";
import { packSheet, type Sheet } from "./sheet.ts";

/** One animation of a character. */
export interface Action extends Reel {
  readonly name: string;
  /** The name as it may appear in a path. No two actions share one. */
  readonly stem: string;
  /** The index of its first frame among the character's. */
  readonly first: number;
  /** Set if it is a layer of an action, whose events and boxes are the body's. */
  readonly isOverlay?: boolean;
}

/** Animations whose frames all have one size and one pivot. */
export interface Character extends Drawn {
  /** The stem of the files that its actions share. */
  readonly stem: string;
  readonly actions: readonly Action[];
  /** The frames of every action, in order. */
  readonly frames: readonly Bitmap[];
  readonly pivot: Point;
  /** A lone animation from a file that can have tags, before it was padded and split by them. */
  readonly drawn?: Reel;
}

/** A layer that is apart, as a character of its own that plays in step. */
export interface Overlay extends Pick<Layer, "name" | "behind"> {
  readonly character: Character;
  readonly sheet: Sheet;
  /** Whether it shows at first. */
  readonly visible: boolean;
}

type Named = readonly [string, Reel];

/**
 * Pads every frame, by whole pixels, so that the foot points of all animations coincide. An animation
 * with tags gives one action a tag.
 */
export function characterOf(
  name: string,
  animations: readonly Named[],
  format: Format = {},
): Character {
  if (!animations.length) throw new InputError("There is nothing to export. Give an animation.");
  for (const [name, reel] of animations) checkReel(name, reel);
  const given = formatted(animations, format);
  const reels = splitByTags(given);
  const all = reels.flatMap(([, { frames, pivots }]) =>
    frames.map((frame, i) => ({ frame, foot: pivots[i] }))
  );
  const pivot = {
    x: Math.max(...all.map(({ foot }) => foot.x)),
    y: Math.max(...all.map(({ foot }) => foot.y)),
  };
  const placed = all.map(({ frame, foot }) => ({
    frame,
    at: { x: Math.round(pivot.x - foot.x), y: Math.round(pivot.y - foot.y) },
  }));
  const width = Math.max(...placed.map(({ frame, at }) => at.x + frame.width));
  const height = Math.max(...placed.map(({ frame, at }) => at.y + frame.height));

  const stems = distinct(reels.map(([name]) => stemOf(name)));
  let next = 0;
  const actions = reels.map(([name, reel], i): Action => {
    const { durations, loop, events, offsets } = reel;
    const first = next;
    next += durations.length;
    const art = moveArt(reel, { width, height }, (n) => placed[first + n].at),
      { frames, boxes } = art;
    const data = { events, offsets, boxes, ...besideFrames(art) };
    return {
      name,
      stem: stems[i],
      first,
      frames,
      pivots: frames.map(() => pivot),
      durations,
      loop,
      ...data,
    };
  });
  const [[, lone]] = given;
  const tags = lone.tags?.length ? tagsOf(lone) : actions.map(tagOf);
  const drawn = given.length === 1 && lone.tags ? { ...lone, tags } : undefined;
  return { stem: stemOf(name), actions, ...joined(actions), pivot, drawn };
}

/** The art of several actions in a row. A layer that one lacks is empty there. */
function joined(actions: readonly Action[]): Drawn {
  const stacks = actions.map(stackOf),
    [{ width, height }] = actions[0].frames,
    empty = createBitmap(width, height);
  const inRow = (own: (n: number) => readonly Bitmap[] | undefined): Bitmap[] =>
    actions.flatMap(({ frames }, n) => own(n) ?? frames.map(() => empty));
  const keyOf = ({ name, apart }: Layer): string => `${name} ${!apart}`;
  const layers = [...Map.groupBy(stacks.flatMap(({ layers }) => layers), keyOf)].map((
    [key, [first]],
  ) => (
    {
      ...first,
      frames: inRow((n) => stacks[n].layers.find((layer) => keyOf(layer) === key)?.frames),
    }
  ));
  return {
    frames: inRow((n) => actions[n].frames),
    body: inRow((n) => stacks[n].body),
    layers,
    maps: inRow((n) => actions[n].maps),
    points: actions.flatMap(({ frames, points }) => points ?? frames.map(() => ({}))),
  };
}

/** Each layer of a character that is apart, with a sheet of its own. */
export function overlaysOf(character: Character, format: Format): Promise<Overlay[]> {
  const all = character.layers ?? [], apart = all.filter(({ apart }) => apart);
  const stems = distinct(apart.map(({ name }) => `${character.stem}_${stemOf(name)}`));
  return Promise.all(apart.map(async (layer, n) => {
    const actions = character.actions.map((
      { name, stem, first, frames, durations, pivots, loop },
    ) => (
      {
        name,
        stem,
        first,
        durations,
        pivots,
        loop,
        frames: layer.frames.slice(first, first + frames.length),
        isOverlay: true,
      }
    ));
    return {
      ...{ name: layer.name, behind: layer.behind, visible: showsAtFirst(layer, all) },
      character: { stem: stems[n], actions, frames: layer.frames, pivot: character.pivot },
      sheet: await packSheet(layer.frames, format),
    };
  }));
}

/** The animations in the frame size and the number of colours that were asked for. */
function formatted(animations: readonly Named[], { frame_size, colors }: Format): Named[] {
  const names = animations.map(([name]) => name);
  let reels = animations.map(([, reel]) => reel);
  if (frame_size) reels = fitFrames(reels, parseSize(frame_size), names);
  if (colors) {
    const limited = limitColors<Pick<Reel, "frames">>([
      ...reels,
      ...reels.flatMap(({ layers = [] }) => layers),
    ], colors);
    let next = reels.length;
    reels = reels.map((reel, i) => ({
      ...reel,
      ...limited[i],
      layers: reel.layers?.map(() => limited[next++] as Layer),
    }));
  }
  return reels.map((reel, i) => [names[i], reel]);
}

/** An animation's tags. One that covers it all loops if the animation does, which --mode sets. */
export function tagsOf({ tags = [], frames, loop }: Reel): readonly Tag[] {
  return isOneTag(tags, frames.length) ? [{ ...tags[0], loop }] : tags;
}

function splitByTags(reels: readonly Named[]): Named[] {
  // Among others, an animation that is all one tag keeps the name that it was given.
  const keepsName = ({ tags = [], frames }: Reel): boolean =>
    !tags.length || reels.length > 1 && isOneTag(tags, frames.length);
  const taken = reels.filter(([, reel]) => keepsName(reel)).map(([name]) => name);
  return reels.flatMap(([name, reel]): Named[] => {
    if (!reel.tags?.length) return [[name, reel]];
    const tags = [...tagsOf(reel), ...untagged(reel)];
    if (keepsName(reel)) return [[name, played(reel, tags[0])]];
    const names = distinct([...taken, ...tags.map((tag) => tag.name || "tag")]).slice(taken.length);
    taken.push(...names);
    return tags.map((tag, i) => [names[i], played(reel, tag)]);
  });
}

/** A tag for each stretch of frames that has none. */
function untagged({ frames, tags = [], loop }: Reel): Tag[] {
  const free = frames.map((_, i) => !tags.some(({ from, to }) => i >= from && i <= to));
  return free.flatMap((isFree, from): Tag[] => {
    if (!isFree || free[from - 1]) return [];
    const to = [...free, false].indexOf(false, from) - 1;
    return [{ name: "untagged", from, to, direction: "forward", loop }];
  });
}

function played(reel: Reel, tag: Tag): Reel {
  const { frames, durations, pivots, events = [], offsets, boxes } = reel, order = playOrder(tag);
  return {
    ...artAt({ frames, ...besideFrames(reel) }, order),
    durations: order.map((i) => durations[i]),
    pivots: order.map((i) => pivots[i]),
    events: eventsAfter(events, order),
    offsets: offsets && order.map((i) => offsets[i]),
    boxes: boxes && order.map((i) => boxes[i]),
    loop: tag.loop,
  };
}

/** The range of a character's frames that an action plays. */
export function tagOf({ name, first, frames, loop }: Omit<Action, "stem">): Tag {
  return { name, from: first, to: first + frames.length - 1, direction: "forward", loop };
}

/** Refuses an animation that no engine could play. */
export function checkReel(name: string, reel: Reel): void {
  const count = reel?.frames?.length;
  const whole = count > 0 && reel.durations?.length === count && reel.pivots?.length === count &&
    reel.durations.every((ms) => Number.isFinite(ms) && ms > 0) &&
    reel.pivots.every(({ x, y }) => Number.isFinite(x + y));
  if (!whole) {
    throw new InputError(
      `Cannot export ${JSON.stringify(name)}. Give it at least one frame, and each frame a pivot ` +
        "and a duration above 0.",
    );
  }
  const stray = reel.tags?.find(({ from, to }) =>
    !(reel.frames[from] && reel.frames[to] && from <= to)
  );
  if (!stray) return;
  throw new InputError(
    `Cannot export ${JSON.stringify(name)}. Its tag ${
      JSON.stringify(stray.name)
    } must lie within ` +
      `frames 0 to ${count - 1}.`,
  );
}

/** The stem of an action's own file. It keeps two characters' "idle" apart in one folder. */
export function fileStem({ stem }: Character, action: Action): string {
  return action.stem === stem ? stem : `${stem}@${action.stem}`;
}
