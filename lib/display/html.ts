import { toHex } from "../image/color.ts";
import { element, type Markup } from "./markup.ts";
import { encodePicture } from "./pixels.ts";
import { ACCENT, partsOf, type Text, TINT, VERDICTS, type View } from "./view.ts";
import { VIEWER_SCRIPT, viewerElement } from "./viewer/embed.ts";

// Inline styles only, and text inherits the page's colour, so a view suits any page and theme.

/** In pixels. */
const PAGE_MARGIN = 16;
const SMALL = "font-size:11px;line-height:15px";
const tinted = (color: string): string =>
  `font-weight:700;color:color-mix(in srgb,${color} ${Math.round(100 * TINT)}%,currentColor)`;
const TONES: Record<Text["tone"], string> = {
  title: "font-size:15px;font-weight:600",
  body: "max-width:560px",
  label: `${SMALL};opacity:0.75`,
  marked: `${SMALL};${tinted(toHex(ACCENT))}`,
  code: "font-family:monospace;font-size:12px;white-space:pre-wrap",
  good: tinted(VERDICTS.good),
  check: tinted(VERDICTS.check),
  bad: tinted(VERDICTS.bad),
};

/** A view as an HTML fragment that needs no other file. Only a viewer brings a script. */
export async function toHtml(view: View): Promise<string> {
  // Without the last two classes, Jupyter would typeset whatever stands between two dollar signs.
  const attributes = {
    class: "spritereel tex2jax_ignore mathjax_ignore",
    style: "font-size:13px;line-height:19px;padding:6px 0;overflow-wrap:break-word",
  };
  const hasViewer = partsOf(view).some(({ type }) => type === "viewer");
  return `${element("div", attributes, await draw(view))}${hasViewer ? VIEWER_SCRIPT : ""}`;
}

async function draw(view: View): Promise<Markup> {
  switch (view.type) {
    case "picture": {
      const style = "display:block;margin:0;image-rendering:pixelated;" +
        `max-width:calc(100vw - ${2 * PAGE_MARGIN}px);height:auto`;
      return element("img", { ...await encodePicture(view), alt: view.alt, style });
    }
    case "drawing": {
      // As an image, since JupyterLab strips SVG elements from a notebook that is not yet trusted.
      const { width, height, alt } = view, xmlns = "http://www.w3.org/2000/svg";
      const file = element("svg", { xmlns, viewBox: `0 0 ${width} ${height}` }, view.svg);
      const src = `data:image/svg+xml;base64,${new TextEncoder().encode(`${file}`).toBase64()}`;
      return element("img", {
        src,
        width,
        height,
        alt,
        style: "display:block;margin:0;max-width:100%;height:auto",
      });
    }
    case "viewer":
      return viewerElement(await view.load(), await draw(view.items[0]));
    case "text": {
      const href = view.link?.split("/").map(encodeURIComponent).join("/");
      return box(TONES[view.tone], href ? element("a", { href }, view.text) : view.text);
    }
    case "rectangle": {
      const { width, height, fill, outline, label } = view;
      const border = outline ? `;box-sizing:border-box;border:1px solid ${outline}` : "";
      return box(
        `width:${width}px;text-align:center;white-space:pre`,
        box(`height:${height}px;background-color:${fill}${border}`),
        label ? await draw(label) : "",
      );
    }
    case "row":
      // A picture that is a flex item itself would be stretched to the height of its row.
      return box(
        `display:flex;flex-wrap:wrap;gap:${view.gap}px` +
          (view.wrapAt ? `;max-width:${view.wrapAt}px` : ""),
        ...(await drawAll(view.items)).map((item) => box("max-width:100%", item)),
      );
    case "column":
      return box(
        `display:grid;align-content:start;gap:${view.gap}px` +
          (view.wrapAt
            ? `;width:min-content;min-width:${view.wrapAt}px;overflow-wrap:anywhere`
            : ";grid-template-columns:minmax(0,1fr)"),
        ...await drawAll(view.items),
      );
    case "grid": {
      const cell = `display:table-cell;vertical-align:top;padding:0 ${view.gap}px ${view.gap}px 0`;
      const rows = view.rows.map(async (items) =>
        element(
          "div",
          { style: "display:table-row" },
          ...(await drawAll(items)).map((item) => box(cell, item)),
        )
      );
      return box("overflow-x:auto", box("display:table", ...await Promise.all(rows)));
    }
  }
}

function drawAll(views: readonly View[]): Promise<Markup[]> {
  return Promise.all(views.map(draw));
}

function box(style: string, ...children: (Markup | string)[]): Markup {
  return element("div", { style }, ...children);
}

const PAGE_STYLE =
  `color-scheme:light dark;font-family:system-ui,sans-serif;margin:${PAGE_MARGIN}px`;

/** A view as a whole HTML page that needs no other file. */
export async function toPage(view: View, title: string): Promise<string> {
  return `<!doctype html>
<html lang="en" style="${PAGE_STYLE}">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width">${
    element("title", {}, title)
  }</head>
<body style="margin:0">${await toHtml(view)}</body>
</html>
`;
}
