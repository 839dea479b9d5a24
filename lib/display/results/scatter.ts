import type { Scatter } from "../../apps/report.ts";
import { range } from "../../base/numbers.ts";
import { toHex } from "../../image/color.ts";
import { element, type Markup } from "../markup.ts";
import { type Drawing, MUTED, TRACK } from "../view.ts";

/** In pixels. It is narrow enough to be read on a phone. */
const WIDTH = 360;
const AREA = { left: 44, right: 346, top: 10, bottom: 230 };
const LEGEND = { top: 284, columns: 3, width: 104, height: 18 };
const INK = toHex(MUTED);

/** Mid tones for any theme. Each series has a shape too, for readers who see few colours. */
const COLORS = ["#d96218", "#2f81d6", "#2b9348", "#c252b0", "#b08d00", "#14a0a8", "#8a6fe0"];
const SHAPES = [
  "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
  "M-4-4h8v8h-8z",
  "M0-5l5 9h-10z",
  "M0-6l5 6-5 6-5-6z",
  "M0 5l5-9h-10z",
  "M-2-5h4v3h3v4h-3v3h-4v-3h-3v-4h3z",
];

/** Points by series, on axes from 0, above a legend. */
export function scatterView({ axes, points }: Scatter): Drawing {
  const series = [...new Set(points.map((point) => point.series))];
  const [xs, ys] = [ticksTo(points.map(({ x }) => x)), ticksTo(points.map(({ y }) => y))];
  const { left, right, top, bottom } = AREA;
  const across = (x: number): number => Math.round(left + (right - left) * x / xs.at(-1)!);
  const up = (y: number): number => Math.round(bottom - (bottom - top) * y / ys.at(-1)!);
  const rules = [
    ...xs.map((x) => `M${across(x)} ${top}V${bottom}`),
    ...ys.map((y) => `M${left} ${up(y)}H${right}`),
  ];
  const svg = element(
    "g",
    { "font-family": "sans-serif", "font-size": 12, fill: INK },
    element("path", { d: rules.join(""), stroke: TRACK }),
    element("path", { d: `M${left} ${top}V${bottom}H${right}`, stroke: INK, fill: "none" }),
    ...xs.map((x) => label(`${x}`, across(x), bottom + 18, "middle")),
    ...ys.map((y) => label(`${y}`, left - 7, up(y) + 4, "end")),
    label(axes.x, (left + right) / 2, bottom + 34, "middle"),
    element("g", { transform: "rotate(-90)" }, label(axes.y, -(top + bottom) / 2, 11, "middle")),
    ...points.map((point) => mark(series.indexOf(point.series), across(point.x), up(point.y))),
    ...series.flatMap((name, i) => {
      const x = left + i % LEGEND.columns * LEGEND.width;
      const y = LEGEND.top + Math.floor(i / LEGEND.columns) * LEGEND.height;
      return [mark(i, x, y), label(name, x + 10, y + 4, "start")];
    }),
  );
  const height = LEGEND.top + Math.ceil(series.length / LEGEND.columns) * LEGEND.height;
  return { type: "drawing", width: WIDTH, height, svg, alt: `${axes.y}, against ${axes.x}` };
}

/** Round numbers from 0 that reach the largest value, in at most six steps. */
function ticksTo(values: readonly number[]): number[] {
  const most = Math.max(...values) || 1, unit = 10 ** Math.floor(Math.log10(most / 5));
  const step = unit * ([1, 2, 5].find((times) => most < 6 * times * unit) ?? 10);
  return range(0, Math.ceil(most / step) + 1).map((i) => +(i * step).toPrecision(3));
}

function label(words: string, x: number, y: number, anchor: string): Markup {
  return element("text", { x, y, "text-anchor": anchor }, words);
}

function mark(series: number, x: number, y: number): Markup {
  const [d, fill] = [SHAPES[series % SHAPES.length], COLORS[series % COLORS.length]];
  return element("path", { d, fill, "fill-opacity": 0.85, transform: `translate(${x} ${y})` });
}
