import { clamp, mean, range } from "../../../../base/numbers.ts";
import type { Point } from "../../../../image/bitmap.ts";
import {
  brightness,
  closeOutline,
  colorAt,
  createLayer,
  type Layer,
  plot,
  type Span,
} from "../layer.ts";
import type { LegPose } from "../pose.ts";
import type { Leg } from "../rig/legs.ts";
import type { Rig } from "../rig/mod.ts";
import { shadeOf } from "./pieces.ts";

/** The skin without the legs, and without the stretch of outline between their hips. */
export function bodyWithoutLegs({ skin, legs }: Rig): Layer {
  const body = { ...skin, colors: skin.colors.slice(), inks: skin.inks.slice() };
  const erase = (i: number): void => void (body.colors[i] = body.inks[i] = 0);
  for (const { y, left, right } of legs.flatMap((leg) => leg.spans)) {
    for (let x = left; x <= right; x++) erase(y * skin.width + x);
  }
  // That line would run across a leg that swings under it. It is drawn again where none does.
  for (let x = Math.ceil(legs[0].hip.x); x < legs[legs.length - 1].hip.x; x++) {
    let y = skin.height - 1;
    while (y > 0 && !colorAt(body, x, y)) y--;
    const i = y * skin.width + x;
    if (y > 0 && !skin.inks[i] && skin.inks[i - skin.width]) erase(i);
  }
  return body;
}

/** Where and how to draw a leg. */
interface LegOptions {
  readonly step: LegPose;
  readonly rise: number;
  readonly side: number;
  readonly at: Point;
}

/** The pixels inside a leg's outline, row by row, reaching into the body if it has none. */
function fillOf({ width, inks }: Layer, { spans }: Leg): number[][] {
  const rows = [{ ...spans[0], y: spans[0].y - 2 }, { ...spans[0], y: spans[0].y - 1 }, ...spans]
    .map(({ y, left, right }) =>
      range(y * width + left, y * width + right + 1).filter((i) => inks[i])
    );
  const own = rows.slice(2).filter((row) => row.length);
  return own.length ? own : rows.filter((row) => row.length).slice(-1);
}

/** A stub has too few rows to bend, and would taper to a spike. It is drawn anew, with a blunt foot. */
function drawStub(rig: Rig, leg: Leg, options: LegOptions, palette: number[]): Layer {
  const { skin, unit, legs } = rig, { step, rise, side, at } = options;
  // A pair has to match. The front one is the model, as a cape or a tail may cover the other.
  const model = legs.length === 2 && fillOf(skin, legs[1]).length ? legs[1] : leg;
  const layer = createLayer(side, side), fill = fillOf(skin, model);
  const width = clamp(fill[0].length, 2, skin.height < 20 ? 2 : Math.max(3, 5 * unit - 3));
  const sole = skin.height - 2 - step.lift, top = Math.min(sole, leg.hip.y - 2 - rise);
  const from = leg.hip.x + step.hip, to = leg.foot.x + step.foot, length = sole - top + 1;
  for (let v = 0; v < length; v++) {
    const row = fill[Math.floor(v / length * fill.length)], source = row[row.length >> 1];
    const t = Math.min(1, v / Math.max(1, length - 2));
    const left = at.x + Math.round(from + (to - from) * t - (width - 1) / 2), y = at.y + top + v;
    const color = shadeOf(skin.colors[source], palette);
    for (let x = left; x < left + width; x++) plot(layer, x, y, color, skin.inks[source]);
  }
  return closeOutline(layer);
}

/** Whether the artist has already drawn a leg darker than the first one. */
function isInShadow({ skin, legs }: Rig, leg: Leg): boolean {
  const light = (of: Leg): number =>
    mean(fillOf(skin, of).flat().map((i) => brightness(skin.colors[i])));
  return light(leg) < 0.85 * light(legs[0]);
}

/** Draws a leg by sliding its rows along hip, knee and ankle. The foot keeps its shape. */
export function drawLeg(rig: Rig, leg: Leg, options: LegOptions): Layer {
  const { skin } = rig, { step, rise, side, at } = options, { spans } = leg;
  const isStub = rig.legs.every((other) =>
    other.spans.length <= 3 * rig.unit && fillOf(skin, other).length
  );
  const shaded = step.shaded && !isInShadow(rig, leg);
  const palette = shaded ? [...new Set(skin.colors.filter((_, i) => skin.inks[i]))] : [];
  if (isStub) return drawStub(rig, leg, options, palette);
  const layer = createLayer(side, side);
  const put = (span: Span, dx: number, y: number): void => {
    for (let u = span.left; u <= span.right; u++) {
      const from = span.y * skin.width + u,
        x = at.x + u + Math.round(dx),
        to = (at.y + y) * side + x;
      if (x < 0 || x >= side || !skin.colors[from] || layer.inks[to] && !skin.inks[from]) continue;
      const color = skin.colors[from];
      layer.colors[to] = skin.inks[from] ? shadeOf(color, palette) : color;
      layer.inks[to] = skin.inks[from];
    }
  };
  // The leg starts two rows inside the body, which hides the joint and gives a stub some length.
  // Where a line is drawn across the hip, the leg's own top row serves instead.
  const isOpen = (y: number): boolean =>
    y >= 0 && !!skin.inks[y * skin.width + Math.round(leg.hip.x)];
  const root = [leg.hip.y - 2, leg.hip.y - 1].map((y) => isOpen(y) ? { ...spans[0], y } : spans[0]);
  const rows = [...root, ...spans];
  const footRows = Math.max(2, Math.round(spans.length * 0.35)), ankle = rows.length - footRows;
  const top = leg.hip.y - 2 - rise, ankleY = skin.height - step.lift - footRows;
  const length = Math.max(0, ankleY - top);
  const samples = length && Math.max(length, ankle, Math.ceil(Math.abs(step.foot - step.hip) / 2));
  for (let i = 0; i < samples; i++) {
    const t = (i + 0.5) / samples, span = rows[Math.floor(t * ankle)];
    const dx = step.hip + (step.foot - step.hip) * t + step.knee * (1 - Math.abs(2 * t - 1));
    put(span, dx, top + Math.floor(t * length));
  }
  rows.slice(ankle).forEach((span, i) => put(span, step.foot, ankleY + i));
  return closeOutline(layer);
}
