import { range } from "../../lib/base/numbers.ts";
import type { Bench } from "./bench.ts";
import type { IconName } from "../shared/icons.tsx";

/** Something that a button and a key both do. */
export interface Command {
  readonly label: string;
  readonly icon: IconName;
  /** As `useShortcuts` takes them. The first is the one that hints show. */
  readonly keys: readonly string[];
  readonly enabled?: (bench: Bench) => boolean;
  readonly run: (bench: Bench) => unknown;
}

const lastFrame = (bench: Bench): number => bench.animation.frames.length - 1;

/** Moves a frame to another place, and stays on it. */
export function moveFrame(bench: Bench, from: number, to: number): void {
  const order = range(0, lastFrame(bench) + 1).toSpliced(from, 1).toSpliced(to, 0, from);
  bench.edit({ order });
  bench.goTo(to);
}

function shift(direction: "left" | "right" | "up" | "down", by: [number, number]): Command {
  return {
    label: `Shift the frame ${direction}`,
    icon: direction,
    keys: [`Shift+${direction[0].toUpperCase()}${direction.slice(1)}`],
    run(bench) {
      bench.edit({ shift: { [bench.frame]: by } });
      bench.goTo(bench.frame);
    },
  };
}

export const COMMANDS = {
  undo: {
    label: "Undo",
    icon: "undo",
    keys: ["Ctrl+Z"],
    enabled: ({ state }) => state.canUndo,
    run: (bench) => bench.send({ type: "undo" }),
  },
  redo: {
    label: "Redo",
    icon: "redo",
    keys: ["Ctrl+Shift+Z", "Ctrl+Y"],
    enabled: ({ state }) => state.canRedo,
    run: (bench) => bench.send({ type: "redo" }),
  },
  save: {
    label: "Save as a take",
    icon: "good",
    keys: ["Ctrl+S"],
    run: (bench) => bench.send({ type: "save" }),
  },
  flip: {
    label: "Flip every frame",
    icon: "flip",
    keys: ["Shift+H"],
    run: (bench) => bench.edit({ flip: true }),
  },
  shiftLeft: shift("left", [-1, 0]),
  shiftUp: shift("up", [0, -1]),
  shiftDown: shift("down", [0, 1]),
  shiftRight: shift("right", [1, 0]),
  earlier: {
    label: "Move the frame earlier",
    icon: "left",
    keys: ["Alt+Left"],
    enabled: ({ frame }) => frame > 0,
    run: (bench) => moveFrame(bench, bench.frame, bench.frame - 1),
  },
  later: {
    label: "Move the frame later",
    icon: "right",
    keys: ["Alt+Right"],
    enabled: (bench) => bench.frame < lastFrame(bench),
    run: (bench) => moveFrame(bench, bench.frame, bench.frame + 1),
  },
  repeat: {
    label: "Repeat the frame",
    icon: "copy",
    keys: ["D"],
    run(bench) {
      bench.edit({ order: range(0, lastFrame(bench) + 1).toSpliced(bench.frame, 0, bench.frame) });
      bench.goTo(bench.frame + 1);
    },
  },
  drop: {
    label: "Drop the frame",
    icon: "bin",
    keys: ["Delete", "Backspace"],
    enabled: (bench) => lastFrame(bench) > 0,
    run(bench) {
      bench.edit({ drop: [bench.frame] });
      bench.goTo(Math.min(bench.frame, lastFrame(bench) - 1));
    },
  },
} satisfies Record<string, Command>;
