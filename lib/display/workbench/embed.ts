import type { MimeBundle } from "../../base/showable.ts";
import type { Run } from "../../engine/results.ts";
import { SCRIPT } from "../built/embed.ts";
import { toBundle } from "../bundle.ts";
import { element } from "../markup.ts";
import { animationView } from "../results/animation.ts";
import { column, text } from "../view.ts";

/** A workbench as a cell's output: its page if the browser can reach it, and else the viewer. */
export async function embed(url: string, animation?: Run): Promise<MimeBundle> {
  const { port } = new URL(url);
  const advice =
    `The workbench is not connected${
      animation ? ", so this is only the viewer" : ""
    }. If the notebook has ` +
    "been reopened, run this cell again. If Jupyter runs on another machine, forward port " +
    `${port} first: ssh -L ${port}:127.0.0.1:${port} HOST`;
  const fallback = await toBundle(
    column([text(advice, "label"), ...animation ? [animationView(animation)] : []]),
  );
  const frame = element("spritereel-workbench", { "data-url": url });
  const html = `<div><div>${fallback["text/html"]}</div>${frame}<script>${SCRIPT}</script></div>`;
  return { ...fallback, "text/html": html, "text/plain": `Workbench at ${url}` };
}
