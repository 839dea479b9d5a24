import type { Batch } from "../apps/batch/result.ts";
import type { Comparison } from "../apps/compare/compare.ts";
import type { Scene } from "../apps/stills/scene.ts";
import type { Tile } from "../apps/stills/tile.ts";
import type { Study } from "../apps/study/study.ts";
import type { Sweep } from "../apps/sweep/sweep.ts";
import type { MimeBundle, Showable } from "../base/showable.ts";
import type { ServerReport } from "../chain/check.ts";
import type { Plan } from "../chain/plan.ts";
import type { Animation, Clip, Selection, StartImage } from "../chain/results.ts";
import type { Sprite } from "../steps/sprite/mod.ts";
import type { Score } from "../steps/verdict/score.ts";
import { toHtml } from "./html.ts";
import { toPng } from "./png.ts";
import { animationView } from "./results/animation.ts";
import { batchView } from "./results/batch.ts";
import { clipView } from "./results/clip.ts";
import { comparisonView } from "./results/comparison.ts";
import { scoreView } from "./results/score.ts";
import { selectionView } from "./results/selection.ts";
import { serverReportView } from "./results/server_report.ts";
import { spriteView, startImageView } from "./results/sprite.ts";
import { sceneView, tileView } from "./results/still.ts";
import { studyView } from "./results/study.ts";
import { planView, sweepView } from "./results/sweep.ts";
import { text, type View } from "./view.ts";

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
      return serverReportView(result);
    case "score":
      return scoreView(result);
    case "sweep":
      return sweepView(result);
    case "batch":
      return batchView(result);
    case "plan":
      return planView(result);
    case "comparison":
      return comparisonView(result);
    case "study":
      return studyView(result);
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
