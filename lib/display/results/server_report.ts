import { formatReport, type ServerReport } from "../../chain/check.ts";
import { column, text, type View } from "../view.ts";

/** The verdict, above the report that `check` prints. */
export function serverReportView(report: ServerReport): View {
  return column([
    text(`The server is ${report.ok ? "ready" : "not ready"}`, "title"),
    text(formatReport(report), "code"),
  ]);
}
