// Everything that the viewer can be told to do. The toolbar, the keys and the list of shortcuts all
// come from this one table.

import { BACKDROPS } from "../shared/backdrop.ts";
import type { Playback } from "../shared/playback.ts";
import { beside, type LayerName, type Settings, SPEEDS } from "./settings.ts";

export interface Command {
  readonly label: string;
  /** Values of `KeyboardEvent.key`. The first is the one to show. */
  readonly keys: readonly string[];
  run(): void;
}

/** What commands act on. */
export interface Controls {
  readonly playback: Playback;
  readonly count: number;
  readonly settings: Settings;
  readonly layers: readonly LayerName[];
  change(settings: Partial<Settings>): void;
  zoomBy(direction: number): void;
  nextMarked(): void;
}

export type Commands = ReturnType<typeof commandsOf>;

export function commandsOf(controls: Controls) {
  const { playback, count, settings, layers, change, zoomBy, nextMarked } = controls;
  const command = (label: string, keys: string[], run: () => void): Command => ({
    label,
    keys,
    run,
  });
  const toggle = (name: "grid" | "onion" | "pivot" | "boxes" | "sideBySide" | "help") => () =>
    change({ [name]: !settings[name] });
  const speedBy = (direction: number) => () =>
    playback.setSpeed(beside(SPEEDS, playback.speed, direction));
  const after = <T>(all: readonly T[], one: T): T => all[(all.indexOf(one) + 1) % all.length];
  return {
    play: command("Play or pause", [" "], () => playback.setPlaying(!playback.playing)),
    back: command("Previous frame", ["ArrowLeft", ","], () => playback.step(-1)),
    forward: command("Next frame", ["ArrowRight", "."], () => playback.step(1)),
    first: command("First frame", ["Home"], () => playback.seek(0)),
    last: command("Last frame", ["End"], () => playback.seek(count - 1)),
    marked: command("Next marked frame", ["n"], nextMarked),
    slower: command("Slower", ["["], speedBy(-1)),
    faster: command("Faster", ["]"], speedBy(1)),
    zoomIn: command("Zoom in", ["+", "="], () => zoomBy(1)),
    zoomOut: command("Zoom out", ["-"], () => zoomBy(-1)),
    fit: command("Zoom to fit", ["0"], () => change({ zoom: undefined })),
    grid: command("Pixel grid", ["g"], toggle("grid")),
    onion: command("Onion skin", ["o"], toggle("onion")),
    pivot: command("Pivot", ["p"], toggle("pivot")),
    boxes: command("Boxes and points", ["x"], toggle("boxes")),
    backdrop: command("Next backdrop", ["k"], () => {
      change({ backdrop: after(BACKDROPS, settings.backdrop) });
    }),
    layer: command("Next layer", ["l"], () => {
      change({ layer: after(layers, settings.layer), sideBySide: false });
    }),
    sideBySide: command("Layers side by side", ["v"], toggle("sideBySide")),
    help: command("Shortcuts", ["?"], toggle("help")),
  };
}

const KEY_NAMES: Record<string, string> = { " ": "Space", ArrowLeft: "←", ArrowRight: "→" };

/** A command's key as a keyboard has it printed. */
export function keyName({ keys: [key] }: Command): string {
  return KEY_NAMES[key] ?? key[0].toUpperCase() + key.slice(1);
}

/** Whether a key is the viewer's, and not meant for the browser or for the control in focus. */
export function isShortcut(event: KeyboardEvent, viewer: Element): boolean {
  // Some keyboards type brackets with AltGr, which Windows reports as Ctrl and Alt.
  const modified = event.metaKey || event.ctrlKey !== event.altKey;
  if (modified || event.defaultPrevented) return false;
  const target = event.composedPath()[0] as Element;
  if (target.matches("input, textarea, [contenteditable]")) return false;
  if (target.matches("select")) return viewer.contains(target);
  return event.key !== " " || !target.matches("button, summary");
}
