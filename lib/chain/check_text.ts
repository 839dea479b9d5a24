import { gigabytes } from "../comfy/memory.ts";
import type { CheckedItem, ServerReport } from "./check.ts";

/** A server report as text for a terminal, ending with the verdict. */
export function formatReport(report: ServerReport): string {
  const missing = [...report.nodes, ...report.models].filter(({ ok, onlyFor }) => !ok && !onlyFor);
  return [
    `ComfyUI ${report.version} at ${report.url}`,
    ...report.devices.map(({ name, type, vramTotal }) =>
      type === "cpu" ? "GPU: none" : `GPU: ${name}, ${gigabytes(vramTotal)}`
    ),
    `Free RAM: ${gigabytes(report.ramFree)}`,
    "",
    "Nodes",
    ...report.nodes.flatMap(itemLines),
    "",
    "Models",
    ...report.models.flatMap(itemLines),
    "",
    ...report.warnings.map((warning) => `Warning: ${warning}`),
    report.ok
      ? "Ready: every required node and model file is there."
      : `Not ready: ${missing.length} required ${
        missing.length === 1 ? "item is" : "items are"
      } missing.`,
  ].join("\n");
}

function itemLines({ name, ok, onlyFor, foundAs, fix }: CheckedItem): string[] {
  if (ok) return [`  ok        ${foundAs ?? name}`];
  const head = onlyFor ? `optional  ${name} (missing; only for ${onlyFor})` : `MISSING   ${name}`;
  return [`  ${head}`, `            ${fix}`];
}
