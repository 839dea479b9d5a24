import { useState } from "preact/hooks";
import { minBy } from "../../../lib/base/numbers.ts";
import type { RunState } from "../../../lib/display/workbench/protocol.ts";

/** The pencil's colour. Under a new palette that lacks it, it is the nearest one there. */
export function useInk({ inks, locked }: RunState): [string, (ink: string) => void] {
  // Earlier strokes keep their colours, so `inks` may still have those of an old palette.
  const palette = locked.length ? inks.filter((ink) => locked.includes(ink)) : inks;
  const under = String(palette.toSorted());
  const [chosen, setChosen] = useState({ ink: palette[0] ?? "#000000", under });
  const ink = chosen.under === under || !palette.length
    ? chosen.ink
    : minBy(palette, (other) => distance(other, chosen.ink));
  return [ink, (ink) => setChosen({ ink, under })];
}

function distance(a: string, b: string): number {
  const level = (hex: string, at: number) => parseInt(hex.slice(at, at + 2), 16);
  return Math.hypot(...[1, 3, 5].map((at) => level(a, at) - level(b, at)));
}
