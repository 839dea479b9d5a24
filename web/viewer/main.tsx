// The custom element that a notebook's output or a report holds. See lib/display/viewer/embed.ts.

import { render } from "preact";
import type { Embedded } from "../../lib/display/viewer/data.ts";
import { Themed } from "../shared/theme.tsx";
import { Card } from "./card.tsx";
import css from "./element.css" with { type: "text" };
import { Viewer } from "./viewer.tsx";

/** The element's name, which the page declares around this script. */
declare const VIEWER_TAG: string;

class ViewerElement extends HTMLElement {
  readonly #root = this.attachShadow({ mode: "open" });
  #embedded?: Embedded;

  get embedded(): Embedded {
    return this.#embedded ??= JSON.parse(this.dataset.animation!);
  }

  connectedCallback(): void {
    const { data, layers, cardZoom } = this.embedded;
    render(
      <Themed>
        <style>{css}</style>
        {cardZoom
          ? <Card own={this.embedded} zoom={cardZoom} all={() => this.#cards()} />
          : <Viewer data={data} layers={layers} />}
      </Themed>,
      this.#root,
    );
    (this.previousElementSibling as HTMLElement).style.display = "none";
    this.addEventListener("keydown", this.#leave);
  }

  disconnectedCallback(): void {
    render(null, this.#root);
  }

  #cards(): Embedded[] {
    const all = this.closest(".spritereel")!.querySelectorAll<ViewerElement>(VIEWER_TAG);
    return [...all].map(({ embedded }) => embedded).filter(({ cardZoom }) => cardZoom);
  }

  /** A notebook's own shortcuts are off in here, so Escape hands the keys back to the cell. */
  #leave = ({ key }: KeyboardEvent): void => {
    if (key !== "Escape" || this.#root.querySelector("dialog")) return;
    this.closest<HTMLElement>(".jp-Cell")?.focus({ preventScroll: true });
  };
}

customElements.define(VIEWER_TAG, ViewerElement);
