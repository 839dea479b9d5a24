import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Embedded } from "../../lib/display/viewer/data.ts";
import { Button } from "../shared/controls.tsx";
import { Player, zoomToFit } from "../shared/player.tsx";
import { Viewer } from "./viewer.tsx";

/** The CSS pixels that a page's margins take from a phone's width. */
const PAGE_MARGINS = 32;

interface CardProps {
  readonly own: Embedded;
  readonly zoom: number;
  /** All the cards of its report, itself included. */
  readonly all: () => readonly Embedded[];
}

/** An animation that plays small, and opens in the viewer. */
export function Card({ own, zoom, all }: CardProps) {
  const [open, setOpen] = useState(false);
  const fitting = Math.min(
    zoom,
    zoomToFit({ width: own.data.width, height: 0 }, innerWidth - PAGE_MARGINS),
  );
  return (
    <>
      <button
        type="button"
        class="card"
        aria-label={`Open ${own.title} in the viewer`}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        <Player data={own.data} zoom={fitting} label={own.title} />
        <span class="card-hint">Look closely</span>
      </button>
      {open && <Gallery cards={all()} first={own} onClose={() => setOpen(false)} />}
    </>
  );
}

interface GalleryProps {
  readonly cards: readonly Embedded[];
  readonly first: Embedded;
  readonly onClose: () => void;
}

/** The viewer in a dialog. Its zoom and frame stay from card to card, to compare them by. */
function Gallery({ cards, first, onClose }: GalleryProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [index, setIndex] = useState(cards.indexOf(first));
  const { title, data, layers } = cards[index];
  const move = (by: number) => setIndex((old) => (old + by + cards.length) % cards.length);
  const close = () => dialog.current!.close();
  const focusViewer = () =>
    dialog.current!.querySelector<HTMLElement>(".viewer")!.focus({ preventScroll: true });
  useLayoutEffect(() => {
    dialog.current!.showModal();
    focusViewer();
  }, []);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "PageUp" && event.key !== "PageDown") return;
    event.preventDefault();
    move(event.key === "PageUp" ? -1 : 1);
  }
  function onClick(event: MouseEvent) {
    if (event.target === dialog.current) close();
    // After a click on the heading's buttons, the arrow keys still step.
    else if (event.detail && (event.target as Element).closest("header")) focusViewer();
  }

  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={onClose}
      onKeyDown={onKeyDown}
      onClick={onClick}
    >
      <header>
        <strong>{title}</strong>
        {cards.length > 1 && (
          <div class="group">
            <Button label="Previous card" shortcut="Page Up" icon="left" onClick={() => move(-1)} />
            <span class="mono faint">{index + 1}/{cards.length}</span>
            <Button label="Next card" shortcut="Page Down" icon="right" onClick={() => move(1)} />
          </div>
        )}
        <Button label="Close" shortcut="Esc" icon="close" onClick={close} />
      </header>
      <Viewer data={data} layers={layers} />
    </dialog>
  );
}
