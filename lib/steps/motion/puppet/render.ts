import type { Bitmap, Point } from "../../../image/bitmap.ts";
import { maskOf, regionsOf } from "../../../image/mask.ts";
import { appendagesOf } from "./appendages.ts";
import { bitmapOf, closeOutline, createLayer, type Layer, stack } from "./layer.ts";
import { fillPinholes } from "./pinholes.ts";
import type { Pose } from "./pose.ts";
import { drawAppendage, withoutAppendages } from "./render_appendage.ts";
import { bodyWithoutLegs, drawLeg } from "./render_leg.ts";
import type { Rig } from "./rig.ts";
import { cheapestLines } from "./seams.ts";

/** A square to draw on, and where the sprite at rest has its top left. */
export interface Stage {
  readonly side: number;
  readonly origin: Point;
}

/** The source line of each drawn line, given how often each source line is drawn. */
function expand(copies: readonly number[]): number[] {
  return copies.flatMap((count, line) => Array<number>(Math.max(0, count)).fill(line));
}

/** The first row under the face. */
const chinOf = ({ face }: Rig): number => face.y + face.height;

function rowsOf(rig: Rig, { taller = 0, neck = 0, steps }: Pose): number[] {
  const { rowCosts, hipRow, skin } = rig, chin = chinOf(rig), count = Math.abs(taller);
  const copies = rowCosts.map(() => 1);
  const neckEnd = chin + Math.ceil((hipRow - chin) / 2);
  // The rows just under the face may still be its jaw.
  const collar = chin + Math.floor((hipRow - chin) / 4);
  const neckRows = cheapestLines(
    rowCosts,
    Math.abs(neck),
    collar,
    Math.min(neckEnd + 1, hipRow - 2),
  );
  // The trunk gives first, so that a small change carries the whole head with it.
  const costs = rowCosts.map((cost, y) =>
    cost + (y < chin ? 0.3 : y < neckEnd ? 0.08 : 0) * (rig.legs.length || count < 2 ? 1 : 0.4)
  );
  const bodyRows = cheapestLines(costs, count, 1, (steps ? hipRow : skin.height) - 1);
  for (const y of bodyRows) copies[y] += Math.sign(taller);
  for (const y of neckRows) copies[y] += Math.sign(neck);
  return expand(copies);
}

/** The source columns. Each side of the face gives in proportion to its width. */
function columnsOf({ columnCosts, skin, face }: Rig, { wider = 0 }: Pose): number[] {
  const copies = columnCosts.map(() => 1), count = Math.abs(wider), end = face.x + face.width;
  const behind = Math.round(count * face.x / Math.max(1, skin.width - face.width));
  const left = cheapestLines(columnCosts, behind, 1, face.x + 1);
  const right = cheapestLines(columnCosts, count - behind, end, skin.width - 1);
  for (const x of [...left, ...right]) copies[x] += Math.sign(wider);
  return expand(copies);
}

/** The rows at which a lean steps sideways. Steps too close together would make a ledge. */
function bendsOf(rig: Rig, count: number): number[] {
  const chin = chinOf(rig), most = Math.ceil((rig.hipRow - chin) / 5);
  return cheapestLines(rig.bendCosts, Math.min(count, most), chin, rig.hipRow - 1);
}

/** The first column of the forequarters. */
function waistOf({ columnCosts, legs, face }: Rig): number {
  if (legs.length < 3) return 0;
  const rear = legs[0].hip.x, front = Math.min(face.x, legs[legs.length - 1].hip.x);
  return cheapestLines(columnCosts, 1, rear + 2, front)[0] ?? 0;
}

/** The source of each drawn row and column, and where on the stage the two meet. */
interface Warp {
  readonly rows: readonly number[];
  readonly columns: readonly number[];
  place(u: number, v: number): Point;
}

function warpOf(rig: Rig, pose: Pose, { origin }: Stage): Warp {
  const { rise = 0, lean = 0, shift = 0, rump = 0 } = pose, { width, height } = rig.skin;
  const rows = rowsOf(rig, pose), columns = columnsOf(rig, pose), waist = waistOf(rig);
  const added = Math.trunc((columns.length - width) / 2), bends = bendsOf(rig, Math.abs(lean));
  const slides = rows.map((row) => Math.sign(lean) * bends.filter((bend) => row < bend).length);
  const place = (u: number, v: number): Point => ({
    x: origin.x + shift + slides[v] - added + u,
    y: origin.y + height - rows.length - rise + v - (columns[u] < waist ? rump : 0),
  });
  return { rows, columns, place };
}

function drawBody(body: Layer, { rows, columns, place }: Warp, side: number): Layer {
  const layer = createLayer(side, side);
  rows.forEach((row, v) =>
    columns.forEach((column, u) => {
      const { x, y } = place(u, v);
      if (x < 0 || y < 0 || x >= side || y >= side) return;
      layer.colors[y * side + x] = body.colors[row * body.width + column];
      layer.inks[y * side + x] = body.inks[row * body.width + column];
    })
  );
  return layer;
}

function drawLegs(rig: Rig, pose: Pose, { side, origin }: Stage): Layer[] {
  const { steps = [], shift = 0, rump = 0 } = pose, at = { x: origin.x + shift, y: origin.y };
  // Seen from three quarters, the rear leg is the near one, so it is drawn last.
  return steps.map((step, i) => ({ leg: rig.legs[i], step })).filter(({ leg }) => leg).reverse()
    .sort((a, b) => Number(b.leg.hidden ?? false) - Number(a.leg.hidden ?? false))
    .map(({ leg, step }) => {
      const rise = (pose.rise ?? 0) + (leg.hip.x < waistOf(rig) ? rump : 0);
      return drawLeg(rig, leg, { step, rise, side, at });
    });
}

function drawFigure(rig: Rig, pose: Pose, stage: Stage): Bitmap {
  const { side, origin } = stage, figure = createLayer(side, side), warp = warpOf(rig, pose, stage);
  const parts = pose.trail ? appendagesOf(rig) : [], floor = origin.y + rig.skin.height;
  const drawn = (lines: readonly number[], line: number): number =>
    Math.max(0, lines.findLastIndex((other) => other <= line));
  for (const leg of drawLegs(rig, pose, stage)) stack(figure, leg);
  for (const part of parts) {
    const at = warp.place(drawn(warp.columns, part.root.x), drawn(warp.rows, part.root.y));
    stack(figure, drawAppendage(rig, part, { pose, side, at, floor }));
  }
  const body = pose.steps?.length ? bodyWithoutLegs(rig) : rig.skin;
  stack(figure, drawBody(withoutAppendages(body, parts), warp, side));
  closeOutline(figure);
  return bitmapOf(rig.perforated ? figure : fillPinholes(figure));
}

const piecesOf = (figure: Bitmap): number => regionsOf(maskOf(figure)).length;

/** Draws a rig in a pose, in the sprite's own colours and with its outline closed. */
export function renderPose(rig: Rig, pose: Pose, stage: Stage): Bitmap {
  const figure = drawFigure(rig, pose, stage);
  if (!pose.trail || piecesOf(figure) === 1) return figure;
  // A whisker joined only at a corner comes off when it bends. It is better left stiff.
  const stiff = drawFigure(rig, { ...pose, trail: undefined }, stage);
  return piecesOf(stiff) < piecesOf(figure) ? stiff : figure;
}
