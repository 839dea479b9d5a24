// The trunk squashes by dropping or repeating the rows and columns that show least, leans by sliding
// its rows, and turns whole only for a deep bow.

import { clamp, range } from "../../base/numbers.ts";
import type { Point } from "../../image/bitmap.ts";
import { minus, plus, RADIANS, rounded, turned } from "../../image/points.ts";
import { partOf, type Rig } from "../autorig/mod.ts";
import { cheapestLines } from "../autorig/seams.ts";
import type { Stance } from "../keyframes/timeline.ts";
import { colorAt, plot, runsOf, widthOf } from "../layer.ts";
import { snapped, turnedWhole } from "./bones.ts";
import { type Cel, emptyCel, grown, trim } from "./cel.ts";
import type { ViewedAngles } from "./limbs.ts";
import { trunkAndHead } from "./pieces.ts";
import { kept } from "./placing.ts";

/** Degrees. Up to here a lean slides the rows under the head, which keeps every pixel of the face. */
export const DEEPEST_SLIDE = 32;
/** A squash of this share or more always shows, however small the sprite. */
const LEAST_SQUASH = 0.03;
/** The share of a robed figure's height, from the floor, that swings with its steps. */
const SKIRT = 0.3;

/** How a stance changes the trunk. */
export interface Trunk {
  readonly isAsDrawn: boolean;
  /** Degrees clockwise that the keys ask for, and that it is turned by as a whole. */
  readonly lean: number;
  readonly turn: number;
  /** Where a point of the sprite goes. */
  place(point: Point): Point;
  draw(core: Cel): Cel;
}

/** The source of each drawn line, once the `lines` are repeated, or with a `way` of -1 dropped. */
export function linesWith(count: number, lines: readonly number[], way: number): number[] {
  return range(0, count).flatMap((line) =>
    Array<number>(Math.max(0, 1 + way * lines.filter((one) => one === line).length)).fill(line)
  );
}

/** The first row under the face and the head. */
function chinOf(rig: Rig): number {
  const neck = partOf(rig, "head")?.joint.y ?? 0;
  return Math.max(rig.face.y + rig.face.height, Math.ceil(neck) + 1);
}

/** The first row that a squash may drop. In a small figure, which is nearly all head, it is in the head. */
function collarOf(rig: Rig): number {
  return Math.min(chinOf(rig), rig.hipRow - Math.max(3, Math.ceil(rig.skin.height / 5)));
}

/** The source rows of a squashed or stretched body. The trunk gives, and carries the whole head. */
function sourceRows(rig: Rig, taller: number, keepsLegs: boolean): number[] {
  const { rowCosts, hipRow, skin: { height } } = rig, isFigure = !!partOf(rig, "head");
  const chin = collarOf(rig);
  const costs = rowCosts.map((cost, y) =>
    cost + (y < chin ? (isFigure ? 2 : 0.15) : y < hipRow ? 0 : 0.2)
  );
  const rows = cheapestLines(costs, Math.abs(taller), 1, (keepsLegs ? hipRow : height) - 1);
  return linesWith(height, rows, Math.sign(taller));
}

/** The source columns. Each side of the face gives in proportion to its width. */
function sourceColumns({ columnCosts, skin: { width }, face }: Rig, wider: number): number[] {
  const count = Math.abs(wider),
    behind = Math.round(count * face.x / Math.max(1, width - face.width));
  const left = cheapestLines(columnCosts, behind, 1, face.x + 1);
  const right = cheapestLines(columnCosts, count - behind, face.x + face.width, width - 1);
  return linesWith(width, [...left, ...right], Math.sign(wider));
}

/** The trunk of a rig in a stance. It loses `sink` rows besides, and none of its legs' if those are `posed`. */
export function trunkIn(
  rig: Rig,
  { squash = 0, angles: { spine = 0 } }: Stance,
  viewed: ViewedAngles,
  { sink, posed }: { sink: number; posed: boolean },
): Trunk {
  // A lean would put a kink in a shield.
  const { width, height } = rig.skin,
    lean = viewed.plane === "head-on" || rig.traits.shielded ? 0 : spine;
  const turn = Math.abs(lean) > DEEPEST_SLIDE && canBow(rig) ? snapped(lean, 10) : 0;
  // A bow towards the viewer only makes the trunk look shorter.
  const bow = viewed.striding ? 0 : (1 - Math.cos((spine - lean) * RADIANS)) * rig.hipRow * 0.4;
  const rowsLost = Math.round(Math.abs(squash) * height) ||
    Number(Math.abs(squash) >= LEAST_SQUASH);
  // A figure's trunk gives only so much before its head sits on its legs.
  const isFigure = !!partOf(rig, "head"),
    most = isFigure ? Math.ceil((rig.hipRow - collarOf(rig)) * 0.3) : height;
  const taller = clamp(-Math.sign(squash) * rowsLost - Math.round(bow + sink), -most, most);
  const spreads = isFigure ? 0 : rig.plan === "plant" ? 0.15 : 0.4;
  const wider = 2 * Math.round(squash * width * spreads);
  const rows = sourceRows(rig, taller, posed || turn !== 0), columns = sourceColumns(rig, wider);
  const corner = { x: -Math.trunc((columns.length - width) / 2), y: height - rows.length };
  const hem = hemOf(rig, viewed);
  const slides = slidesOf(rig, turn ? 0 : lean, viewed).map((slide, y) => slide + hem(y));
  const hips = rounded(rig.parts[0].joint);
  const drawnAt = (lines: readonly number[], line: number): number =>
    Math.max(0, lines.findLastIndex((other) => other <= line));
  const isPlain = !taller && !wider && !slides.some(Boolean);
  return {
    isAsDrawn: isPlain && !turn,
    lean,
    turn,
    place(point: Point): Point {
      const { x, y } = rounded(point), slide = slides[clamp(y, 0, height - 1)];
      const by = { x: drawnAt(columns, x) - x + slide, y: drawnAt(rows, y) - y };
      const at = isPlain ? point : plus(plus(point, corner), by);
      return turn ? plus(hips, turned(minus(at, hips), turn)) : at;
    },
    draw(core: Cel): Cel {
      if (isPlain) return turnedWhole(core, hips, turn);
      const box = { ...corner, width: columns.length, height: rows.length };
      const cel = emptyCel(grown(box, Math.max(...slides.map(Math.abs)))), pad = corner.x - cel.x;
      rows.forEach((row, v) =>
        columns.forEach((column, u) => {
          const x = column - core.x, y = row - core.y, color = colorAt(core, x, y);
          const i = y * core.width + x;
          if (color) {
            plot(cel, pad + u + slides[row], pad + v, color, core.inks[i], core.sources[i]);
          }
        })
      );
      return turnedWhole(trim(cel), hips, turn);
    },
  };
}

/** Whether the legs are long enough for a bow. A squat body would lift one hip and sink the other. */
function canBow({ legs, skin, hipRow }: Rig): boolean {
  const xs = legs.map(({ joint }) => joint.x);
  return legs.length > 0 &&
    skin.height - hipRow >= Math.max(4, (Math.max(...xs) - Math.min(...xs)) / 2);
}

/** How far each row of a robe swings with the steps under it. */
function hemOf(rig: Rig, { striding, angles }: ViewedAngles): (y: number) => number {
  if (!striding || rig.plan !== "robed") return () => 0;
  const lead = clamp(((angles.right_hip ?? 0) - (angles.left_hip ?? 0)) / 50, -1, 1);
  const from = Math.max(chinOf(rig), rig.hipRow - rig.skin.height * SKIRT);
  return (y) =>
    y < from ? 0 : Math.round(lead * rig.unit * Math.min(1, (y + 1 - from) / (rig.hipRow - from)));
}

/** How far each row slides in a lean. The face's go together, and so do a shell's. */
function slidesOf(rig: Rig, lean: number, { striding }: ViewedAngles): number[] {
  const { face, hipRow, skin: { height } } = rig, rows = range(0, height);
  const slope = Math.abs(Math.sin(lean * RADIANS)), isJointed = rig.parts.length > 1;
  // Steps closer together would read as a tear. A jelly or a stalk has no joints, and bends all over.
  const chin = isJointed ? chinOf(rig) : 1, spacing = isJointed ? 3 : 2;
  const costs = kept(rig, ["steps"], () => {
    const trunk = trunkAndHead(rig);
    return rig.rowCosts.map((cost, y) => {
      if (!isJointed) {
        return y > face.y && y < face.y + face.height || y > height - 3 ? Infinity : cost / 4;
      }
      // No step may put a kink in what sticks out of the trunk.
      const runs = runsOf(trunk, y);
      return runs.length > 1 || runs[0] && widthOf(runs[0]) > height ? Infinity : cost;
    });
  });
  const room = costs.filter((cost, y) => y >= chin && y < hipRow && cost < Infinity).length;
  const far = slope * (isJointed ? hipRow - face.y - face.height / 2 : height);
  const count = Math.min(
    Math.round(far),
    Math.ceil(room / spacing),
    striding ? rig.unit : Infinity,
  );
  const steps = cheapestLines(costs, count, chin, hipRow - 1);
  return rows.map((y) => Math.sign(lean) * steps.filter((step) => y < step).length || 0);
}
