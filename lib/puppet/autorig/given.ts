// Lays what the user says of a rig (painted parts, points, a plan and joints) over what is found.

import { InputError } from "../../base/errors.ts";
import { mean } from "../../base/numbers.ts";
import { type Bitmap, packColor, type Point } from "../../image/bitmap.ts";
import { parseColors } from "../../image/color.ts";
import { type RigFile, rigFile } from "../parts/format.ts";
import {
  kindOf,
  namesIn,
  PART_NAMES,
  type PartMap,
  type PartName,
  rowsOf,
  twinOf,
} from "../parts/names.ts";
import { buildRig, type Correction, findRig, partMapOf, type Rig, type RigOptions } from "./mod.ts";
import type { Joints } from "./parts.ts";
import { partsAt } from "./points.ts";

/** The rig of a trimmed sprite: what the user says of it, and for the rest what is found. */
export function givenRig(sprite: Bitmap, options: RigOptions = {}): Rig {
  const { correction = {}, mirrored = false } = options, { parts: file } = correction;
  const { hips, right_foot, left_foot } = correction.points ?? {};
  const stands = (hips ?? right_foot ?? left_foot) && correction.traits?.plan !== "robed";
  const plan = correction.plan ?? file?.plan ?? (stands ? "biped" : undefined);
  const found = findRig(sprite, { ...options, correction: { ...correction, plan } });
  if (!file && !correction.joints && !correction.points) return found;

  const flip = (x: number): number => mirrored ? sprite.width - 1 - x : x;
  const painted = namesIn(flipped(file?.rows ?? [], mirrored)),
    sided = trueSides(painted, file, found);
  const points = Object.entries(correction.points ?? {}).map(([name, [x, y]]) => {
    checkInside(`point ${name}`, { x, y }, sprite);
    return [name, { x: flip(x), y }];
  });
  const drawn = paintedOver(
    painted.map((name) => name && sided(name)),
    partMapOf(found),
    correction,
  );
  const names = points.length
    ? paintedOver(partsAt(found, Object.fromEntries(points)), drawn, correction)
    : drawn;
  // What the finder knew of a part beyond its pixels still holds if those are the same.
  const kept = found.parts.filter(({ name, pixels }) =>
    pixels.every((i) => names[i] === name) &&
    names.filter((one) => one === name).length === pixels.length
  );
  const joints: Joints = Object.fromEntries(kept.map(({ name, joint }) => [name, joint]));
  const present = new Set(names);
  for (const [name, [x, y]] of entriesOf({ ...file?.joints, ...correction.joints })) {
    checkPresent(name, present);
    checkInside(`joint of ${name}`, { x, y }, sprite);
    joints[name] = { x: flip(x), y };
  }
  const keepsAll = (kind: RegExp): boolean =>
    [...present, ...found.parts.map(({ name }) => name)]
      .every((name) => !name || !kind.test(name) || kept.some((part) => part.name === name));
  const rig = buildRig(sprite, {
    names,
    joints,
    view: found.view,
    plan: plan ?? (keepsAll(/leg|wing|head/) ? found.plan : undefined),
    face: correction.face || keepsAll(/leg|head/) ? found.face : undefined,
    traits: found.traits,
    doubts: file || points.length ? [] : found.doubts,
  });
  if (!file) return rig;
  const parts = rig.parts.map((part) => {
    const name = sided(part.name), pixels = file.covered[name]?.split(" ").filter(Boolean) ?? [];
    const covered = pixels.map((pixel) => pixel.split(","))
      .filter(([x, y]) => +x < sprite.width && +y < sprite.height)
      .map(([x, y, hex]) =>
        [+y * sprite.width + flip(+x), packColor(parseColors(hex)[0])] as const
      );
    return { ...part, behind: file.behind[name] ?? part.behind, covered: new Map(covered) };
  });
  return { ...rig, parts };
}

/** A rig as a file that gives it again. Its joints are left to follow the parts as they are edited. */
export function fileOf(rig: Rig, mirrored: boolean, correction: Correction = {}): RigFile {
  const { width } = rig.skin, { parts: file } = correction;
  const rows = flipped(rowsOf(partMapOf(rig), width), mirrored);
  const sided = trueSides(namesIn(flipped(file?.rows ?? [], mirrored)), file, rig);
  const renamed = <T>(values: Partial<Record<PartName, T>> = {}): typeof values =>
    Object.fromEntries(entriesOf(values).map(([name, value]) => [sided(name), value]));
  return rigFile({
    plan: correction.plan ?? file?.plan,
    joints: { ...file?.joints, ...correction.joints },
    rows,
    behind: renamed(file?.behind),
    covered: renamed(file?.covered),
  });
}

function placesLegs({ legs, hip, leg_boxes }: Correction): boolean {
  return (legs ?? hip ?? leg_boxes) !== undefined;
}

/**
 * The painted parts, and the found ones where nothing is painted. A painted part is not found a
 * second time, and a key that places legs or wings wins over paint.
 */
function paintedOver(painted: PartMap, found: PartMap, correction: Correction): PartMap {
  const isKeyed = (name?: PartName): boolean =>
    !!name &&
    (name.endsWith("leg") && placesLegs(correction) || name.endsWith("wing") && !!correction.wings);
  const said = new Set(painted);
  return found.map((guess, i) => {
    if (!guess || isKeyed(guess)) return guess;
    const name = painted[i] ?? (said.has(guess) ? "trunk" : guess);
    return isKeyed(name) ? "trunk" : name;
  });
}

/**
 * Corrects the names of a file with `loose_sides`. The right limb is the near one in profile, and
 * the one at the picture's left in a figure that faces us.
 */
function trueSides(
  names: PartMap,
  file: RigFile | undefined,
  { view, skin }: Rig,
): (name: PartName) => PartName {
  if (!file?.loose_sides) return (name) => name;
  const { behind } = file;
  const middleOf = (name: PartName): number => {
    const xs = names.flatMap((one, i) => one === name ? [i % skin.width] : []);
    return xs.length ? mean(xs) : skin.width / 2;
  };
  const swapped = PART_NAMES.filter((right) => {
    const left = twinOf(right);
    if (!right.startsWith("right_")) return false;
    if (view === "side") return (behind[right] ?? true) && behind[left] === false;
    return (middleOf(right) - middleOf(left)) * (view === "back" ? -1 : 1) > 0;
  }).map(kindOf);
  return (name) => swapped.includes(kindOf(name)) ? twinOf(name) : name;
}

function checkPresent(name: PartName, present: ReadonlySet<PartName | undefined>): void {
  if (present.has(name)) return;
  throw new InputError(
    `The rig has a joint for ${name}, but no such part. Its parts are ` +
      `${PART_NAMES.filter((one) => present.has(one)).join(", ")}. Paint it in a --parts mask.`,
  );
}

function checkInside(what: string, { x, y }: Point, { width, height }: Bitmap): void {
  if (x < width && y < height) return;
  throw new InputError(
    `The ${what} at ${x},${y} is outside the sprite. Count from 0 at the top left of ` +
      `the trimmed sprite, which is ${width}×${height}.`,
  );
}

function entriesOf<T>(values: Partial<Record<PartName, T>>): [PartName, T][] {
  return Object.entries(values) as [PartName, T][];
}

function flipped(rows: string[], mirrored: boolean): string[] {
  return mirrored ? rows.map((row) => [...row].reverse().join("")) : rows;
}
