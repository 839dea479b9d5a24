// Shows the workbench in a notebook's cell, if the browser can reach it. Until its page says that it is
// ready, the element before this one stays: the viewer, and advice on which port to forward.

/// <reference lib="dom" />

const TAG = "spritereel-workbench";
/** In CSS pixels. A narrow page stacks its panels, and needs more. */
const HEIGHT = { wide: 680, narrow: 820 };
const NARROW = 640;

class Embed extends HTMLElement {
  #frame = document.createElement("iframe");

  connectedCallback(): void {
    const url = new URL(this.dataset.url!);
    url.searchParams.set("theme", isDark(this) ? "dark" : "light");
    Object.assign(this.#frame, { src: url.href, title: "Workbench", allow: "clipboard-write" });
    this.#frame.style.cssText = "display:block;width:100%;height:0;border:0";
    this.replaceChildren(this.#frame);
    addEventListener("message", this.#hear);
  }

  disconnectedCallback(): void {
    removeEventListener("message", this.#hear);
  }

  #hear = ({ source, data }: MessageEvent): void => {
    if (source !== this.#frame.contentWindow || data?.spritereel !== "ready") return;
    const height = this.#frame.clientWidth < NARROW ? HEIGHT.narrow : HEIGHT.wide;
    // The padding leaves room for the handle that resizes it.
    this.style.cssText =
      `display:block;height:${height}px;padding-bottom:12px;resize:vertical;overflow:hidden`;
    this.#frame.style.height = "100%";
    (this.previousElementSibling as HTMLElement).style.display = "none";
  };
}

/** Light text means a dark page. */
function isDark(element: Element): boolean {
  const [red, green, blue] = getComputedStyle(element).color.match(/[\d.]+/g)!.map(Number);
  return red + green + blue > 384;
}

if (!customElements.get(TAG)) customElements.define(TAG, Embed);
