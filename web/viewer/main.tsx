// The custom element that a notebook's output or a report holds. See lib/display/viewer/embed.ts.

import { render } from "preact";
import type { Embedded, TryItButton } from "../../lib/display/viewer/data.ts";
import { TryIt } from "../play/try_it.tsx";
import type { Role } from "../play/walker.ts";
import { Themed } from "../shared/theme.tsx";
import { Card } from "./card.tsx";
import css from "./element.css" with { type: "text" };
import { Viewer } from "./viewer.tsx";

/** The element's name, which the page declares around this script. */
declare const VIEWER_TAG: string;

class ViewerElement extends HTMLElement {
  readonly #root = this.attachShadow({ mode: "open" });
  #embedded?: Embedded | TryItButton;

  get embedded(): Embedded | TryItButton {
    return this.#embedded ??= JSON.parse(this.dataset.animation!);
  }

  connectedCallback(): void {
    render(
      <Themed>
        <style>{css}</style>
        {this.#content(this.embedded)}
      </Themed>,
      this.#root,
    );
    (this.previousElementSibling as HTMLElement).style.display = "none";
    this.addEventListener("keydown", this.#leave);
  }

  disconnectedCallback(): void {
    render(null, this.#root);
  }

  #content(own: Embedded | TryItButton) {
    if ("tries" in own) return <TryIt character={own.tries} load={() => this.#roles()} />;
    if (own.cardZoom) return <Card own={own} zoom={own.cardZoom} all={() => this.#cards()} />;
    return <Viewer data={own.data} layers={own.layers} />;
  }

  #roles(): Role[] {
    return this.#cards().flatMap(({ character, title, data }) =>
      character ? [{ character, name: title, data }] : []
    );
  }

  #cards(): Embedded[] {
    const all = this.closest(".spritereel")!.querySelectorAll<ViewerElement>(VIEWER_TAG);
    return [...all].flatMap(({ embedded }) => "cardZoom" in embedded ? [embedded] : []);
  }

  /** A notebook's own shortcuts are off in here, so Escape hands the keys back to the cell. */
  #leave = ({ key }: KeyboardEvent): void => {
    if (key !== "Escape" || this.#root.querySelector("dialog")) return;
    this.closest<HTMLElement>(".jp-Cell")?.focus({ preventScroll: true });
  };
}

customElements.define(VIEWER_TAG, ViewerElement);
