import { type Batch, batchReport } from "../apps/batch/result.ts";
import type { Comparison } from "../apps/compare/compare.ts";
import { comparisonReport } from "../apps/compare/report.ts";
import type { Report } from "../apps/report.ts";
import type { Scene } from "../apps/stills/scene.ts";
import type { Tile } from "../apps/stills/tile.ts";
import { type Study, studyReport } from "../apps/study/result.ts";
import { sweepReport } from "../apps/sweep/report.ts";
import type { Sweep } from "../apps/sweep/sweep.ts";
import type { MimeBundle, Showable } from "../base/showable.ts";
import { formatReport, type ServerReport } from "../chain/check.ts";
import { describePlan, type Plan } from "../chain/plan.ts";
import type { Animation, Clip, Selection, StartImage } from "../chain/results.ts";
import type { Sprite } from "../steps/sprite/mod.ts";
import type { Score } from "../steps/verdict/score.ts";
import { toHtml } from "./html.ts";
import { toPng } from "./png.ts";
import { animationView, clipView } from "./results/animation.ts";
import { reportView } from "./results/report.ts";
import { scoreView } from "./results/score.ts";
import { selectionView } from "./results/selection.ts";
import { sceneView, spriteView, startImageView, tileView } from "./results/still.ts";
import { column, text, type View } from "./view.ts";

type Result =
  | Sprite
  | StartImage
  | Clip
  | Selection
  | Animation
  | ServerReport
  | Score
  | Sweep
  | Plan
  | Batch
  | Comparison
  | Study
  | Report
  | Scene
  | Tile
  | { kind: "view"; view: View };

/** The view of any result. A new kind of result adds its line here. */
export function viewOf(value: Showable): View {
  const result = value as Result;
  switch (result.kind) {
    case "sprite":
      return spriteView(result);
    case "start-image":
      return startImageView(result);
    case "clip":
      return clipView(result);
    case "selection":
      return selectionView(result);
    case "animation":
      return animationView(result);
    case "server-report":
      return column([
        text(`The server is ${result.ok ? "ready" : "not ready"}`, "title"),
        text(formatReport(result), "code"),
      ]);
    case "score":
      return scoreView(result);
    case "sweep":
      return reportView(sweepReport(result));
    case "batch":
      return reportView(batchReport(result));
    case "plan":
      return column([text("Plan", "title"), text(describePlan(result))], 4);
    case "comparison":
      return reportView(comparisonReport(result));
    case "study":
      return reportView(studyReport([result]));
    case "report":
      return reportView(result);
    case "scene":
      return sceneView(result);
    case "tile":
      return tileView(result);
    case "view":
      return result.view;
    default:
      return text(value.kind, "title");
  }
}

/** A view in every form that a notebook stores. Its titles are the plain text. */
export async function toBundle(view: View): Promise<MimeBundle> {
  const [html, png] = await Promise.all([toHtml(view), toPng(view)]);
  return { "text/html": html, "image/png": png.toBase64(), "text/plain": titles(view).join("\n") };
}

function titles(view: View): string[] {
  if (view.type === "text") return view.tone === "title" ? [view.text] : [];
  if (view.type === "grid") return view.rows.flat().flatMap(titles);
  return "items" in view ? view.items.flatMap(titles) : [];
}
