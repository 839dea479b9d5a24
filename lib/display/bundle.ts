import { type Batch, batchReport } from "../apps/batch/result.ts";
import { formatReport, type ServerReport } from "../apps/check.ts";
import type { Comparison } from "../apps/compare/compare.ts";
import { comparisonReport } from "../apps/compare/report.ts";
import type { Report } from "../apps/report.ts";
import { type Study, studyReport } from "../apps/study/result.ts";
import { sweepReport } from "../apps/sweep/report.ts";
import type { Sweep } from "../apps/sweep/sweep.ts";
import type { MimeBundle, Showable } from "../base/showable.ts";
import type { History } from "../document/history.ts";
import { describePlan, type Plan } from "../engine/plan.ts";
import { toHtml } from "./html.ts";
import { toPng } from "./png.ts";
import { animationView, clipView } from "./results/animation.ts";
import { repairView } from "./results/repair.ts";
import { historyReport, reportView } from "./results/report.ts";
import { scoreView } from "./results/score.ts";
import { selectionView } from "./results/selection.ts";
import { templateView } from "./results/sheet.ts";
import {
  sceneView,
  spriteView,
  startImageView,
  tileMapView,
  tilesetView,
  tileView,
  turnView,
} from "./results/still.ts";
import { column, partsOf, text, type View } from "./view.ts";

/** The view of each kind of result. A new kind adds its row here. */
const VIEWS: Record<string, (result: never) => View> = {
  template: templateView,
  "sprite": spriteView,
  "start-image": startImageView,
  "clip": clipView,
  "selection": selectionView,
  "animation": animationView,
  "score": scoreView,
  "scene": sceneView,
  "tile": tileView,
  "tileset": tilesetView,
  "tile-map": tileMapView,
  "repair": repairView,
  "turn": turnView,
  // A saved page keeps the flags of the command that repeats it.
  "report": (report: Report) => reportView(report, (reason) => reason),
  "sweep": (sweep: Sweep) => reportView(sweepReport(sweep)),
  "batch": (batch: Batch) => reportView(batchReport(batch)),
  "comparison": (comparison: Comparison) => reportView(comparisonReport(comparison)),
  "study": (study: Study) => reportView(studyReport([study])),
  "history": (takes: History) => reportView(historyReport(takes)),
  "plan": (plan: Plan) => column([text("Plan", "title"), text(describePlan(plan))], 4),
  "server-report": (report: ServerReport) =>
    column([
      text(`The server is ${report.ok ? "ready" : "not ready"}`, "title"),
      text(formatReport(report), "code"),
    ]),
  "view": ({ view }: { view: View }) => view,
};

/** The view of any result. */
export function viewOf(result: Showable): View {
  return VIEWS[result.kind](result as never);
}

/** A view in every form that a notebook stores. Its titles are the plain text. */
export async function toBundle(view: View): Promise<MimeBundle> {
  const [html, png] = await Promise.all([toHtml(view), toPng(view)]);
  return { "text/html": html, "image/png": png.toBase64(), "text/plain": titles(view).join("\n") };
}

function titles(view: View): string[] {
  return partsOf(view).flatMap((one) =>
    one.type === "text" && one.tone === "title" ? one.text : []
  );
}
