import { range } from "../base/numbers.ts";
import { parseColors, toHex } from "../image/color.ts";
import { encodeDataUrl } from "../image/data_url.ts";
import { sharp } from "../image/sharp.ts";
import { element, type Markup } from "./markup.ts";
import { onScreen } from "./pixels.ts";
import { ACCENT, type Text, TINT, VERDICTS, type View } from "./view.ts";

/** A piece of SVG with its size. */
interface Block {
  readonly width: number;
  readonly height: number;
  readonly svg: Markup;
}

const PAGE_WIDTH = 920;
const PADDING = 12;
/** The font is monospaced so that a line's width is known without measuring it. */
const FONT = "DejaVu Sans Mono, Menlo, Consolas, monospace";
const ADVANCE = 0.61;
const TONES: Record<Text["tone"], { size: number; weight: number; fill: string; wrap: number }> = {
  title: { size: 14, weight: 700, fill: "#1f2328", wrap: 70 },
  body: { size: 12, weight: 400, fill: "#1f2328", wrap: 76 },
  label: { size: 10, weight: 400, fill: "#59636e", wrap: 140 },
  marked: { size: 10, weight: 700, fill: tinted(toHex(ACCENT)), wrap: 140 },
  code: { size: 12, weight: 400, fill: "#1f2328", wrap: 120 },
  good: { size: 12, weight: 700, fill: tinted(VERDICTS.good), wrap: 76 },
  check: { size: 12, weight: 700, fill: tinted(VERDICTS.check), wrap: 76 },
  bad: { size: 12, weight: 700, fill: tinted(VERDICTS.bad), wrap: 76 },
};

/** A colour mixed with the near black of plain words. */
function tinted(hex: string): string {
  const [r, g, b] = parseColors(hex)[0].map((level) => Math.round(TINT * level + (1 - TINT) * 35));
  return toHex([r, g, b]);
}

/** A view as one still picture on white, for readers that show no HTML. */
export async function toPng(view: View): Promise<Uint8Array> {
  const block = await draw(view);
  const page = element(
    "svg",
    {
      xmlns: "http://www.w3.org/2000/svg",
      width: block.width + 2 * PADDING,
      height: block.height + 2 * PADDING,
      "font-family": FONT,
      "xml:space": "preserve",
    },
    place(block, PADDING, PADDING),
  );
  return await sharp(new TextEncoder().encode(`${page}`), { unlimited: true })
    .flatten({ background: "white" }).png({
      palette: true,
      dither: 0,
      effort: 5,
      compressionLevel: 9,
    }).toBuffer();
}

/** `wrapAt` is the width in pixels that an enclosing view allows. */
async function draw(view: View, wrapAt?: number): Promise<Block> {
  if ("wrapAt" in view) wrapAt = view.wrapAt;
  const all = (views: readonly View[]): Promise<Block[]> =>
    Promise.all(views.map((one) => draw(one, wrapAt)));
  switch (view.type) {
    case "picture": {
      const image = onScreen(view.frames[0], view.side), { width, height } = image;
      const href = await encodeDataUrl(image);
      return { width, height, svg: element("image", { width, height, href }) };
    }
    case "drawing":
      return view;
    case "viewer":
      return await draw(view.items[0], wrapAt);
    case "text":
      return drawText(view, wrapAt);
    case "rectangle": {
      const { width, height, fill, outline: stroke = "none", label } = view;
      const shape = { width, height, svg: element("rect", { width, height, fill, stroke }) };
      return label ? { ...flow([shape, drawText(label)], 0, 0), width } : shape;
    }
    case "row":
      return flow(await all(view.items), view.gap, wrapAt ?? PAGE_WIDTH);
    case "column": {
      const block = flow(await all(view.items), view.gap, 0);
      // Cards are equally wide, so that they line up from one line of a row to the next.
      return { ...block, width: Math.max(block.width, view.wrapAt ?? 0) };
    }
    case "grid": {
      const rows = await Promise.all(view.rows.map(all));
      const widths = range(0, Math.max(...rows.map((cells) => cells.length)))
        .map((i) => Math.max(...rows.map((cells) => cells[i]?.width ?? 0)));
      const lines = rows.map((cells) =>
        flow(cells.map((cell, i) => ({ ...cell, width: widths[i] })), view.gap, Infinity)
      );
      return flow(lines, view.gap, 0);
    }
  }
}

/** Lays blocks out in lines no wider than `limit`. A limit of 0 makes a column. */
function flow(blocks: readonly Block[], gap: number, limit: number): Block {
  let x = 0, y = 0, width = 0, height = 0;
  const placed = blocks.map((block, i) => {
    if (i && x + block.width >= limit) [x, y] = [0, height + gap];
    const svg = place(block, x, y);
    width = Math.max(width, x + block.width);
    height = Math.max(height, y + block.height);
    x += block.width + gap;
    return svg;
  });
  return { width, height, svg: element("g", {}, ...placed) };
}

function place({ svg }: Block, x: number, y: number): Markup {
  return element("g", { transform: `translate(${x} ${y})` }, svg);
}

function drawText({ text, tone }: Text, wrapAt = Infinity): Block {
  const { size, weight, fill, wrap: longest } = TONES[tone];
  const wrap = Math.min(longest, Math.floor(wrapAt / (size * ADVANCE)));
  const fitting = new RegExp(`.{1,${wrap}}(?: |$)|.{${wrap}}`, "gu");
  const lines = text.split("\n").flatMap((line) => line.match(fitting) ?? [""]).map((line) => ({
    width: Math.ceil(line.length * size * ADVANCE),
    height: size + 5,
    svg: element("text", { y: size, "font-size": size, "font-weight": weight, fill }, line),
  }));
  return flow(lines, 0, 0);
}
