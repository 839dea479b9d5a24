// The viewer in someone else's page. The element's other half is web/viewer/main.tsx.

import { createHash } from "node:crypto";
import { SCRIPT } from "../built/viewer.ts";
import { element, type Markup } from "../markup.ts";
import type { Embedded, TryItButton } from "./data.ts";

/** A page defines a name once, and a notebook may hold the outputs of several releases. */
const TAG = `spritereel-viewer-${createHash("sha256").update(SCRIPT).digest("hex").slice(0, 12)}`;

/** Defines the element. Every output has it once, since any other output may be cleared. */
export const VIEWER_SCRIPT: string = `<script>if (!customElements.get("${TAG}")) ` +
  `{ const VIEWER_TAG = "${TAG}"; ${SCRIPT} }</script>`;

/** A viewer, after the markup that it hides once its script has run. */
export function viewerElement(embedded: Embedded | TryItButton, fallback: Markup): Markup {
  const attributes = {
    "data-animation": JSON.stringify(embedded),
    // Otherwise JupyterLab takes the keys for its own shortcuts.
    "data-lm-suppress-shortcuts": "true",
  };
  return element("div", {}, element("div", {}, fallback), element(TAG, attributes));
}
