// The layers that are apart from the body, such as weapons and effects.

import { useMemo } from "preact/hooks";
import type { ViewerData } from "../../lib/display/viewer/data.ts";
import { Button } from "./controls.tsx";
import { blankCanvas, type Frame, useFrames, usePictures } from "./frames.ts";

type Apart = NonNullable<ViewerData["overlays"]>[number];
type Layered = Pick<ViewerData, "frames" | "overlays">;

/** The layers that the reader has switched on or off, by name. */
export type Switched = Readonly<Record<string, boolean>>;

/** What shows behind one frame's body, and in front of it. */
export interface Around {
  readonly behind: readonly Frame[];
  readonly front: readonly Frame[];
}

const UNTOUCHED: Switched = {};

/** The layers that show. A thing that was switched on has its point to itself. */
export function showing(all: readonly Apart[] = [], switched: Switched): Apart[] {
  const isTaken = (point?: string) =>
    point !== undefined && all.some((other) => other.point === point && switched[other.name]);
  return all.filter(({ name, point, visible }) => switched[name] ?? (visible && !isTaken(point)));
}

/** For each frame, the pictures of the layers that show. */
export function useAround({ frames, overlays }: Layered, switched = UNTOUCHED): readonly Around[] {
  const urls = useMemo(() => overlays?.flatMap((layer) => layer.frames), [overlays]);
  const pictures = usePictures(urls);
  return useMemo(() => {
    const shown = showing(overlays, switched);
    const side = (t: number, behind: boolean) =>
      shown.filter((layer) => layer.behind === behind)
        .flatMap((layer) => pictures[overlays!.indexOf(layer) * frames.length + t] ?? []);
    return frames.map((_, t) => ({ behind: side(t, true), front: side(t, false) }));
  }, [pictures, overlays, frames.length, switched]);
}

/** Bodies with what is around them, as one picture a frame. */
export function useStacked(bodies: readonly Frame[], around: readonly Around[]): readonly Frame[] {
  return useMemo(() => bodies.map((body, t) => stacked(body, around[t])), [bodies, around]);
}

/** The frames as a game shows them at first. */
export function useShownFrames(data: Layered): readonly Frame[] {
  return useStacked(useFrames(data), useAround(data));
}

function stacked(body: Frame, around?: Around): Frame {
  if (!around?.behind.length && !around?.front.length) return body;
  const { width, height } = body.canvas, context = blankCanvas(width, height);
  for (const { canvas } of [...around.behind, body, ...around.front]) {
    context.drawImage(canvas, 0, 0);
  }
  return { canvas: context.canvas, pixels: context.getImageData(0, 0, width, height) };
}

interface SwitchesProps {
  /** A name may come several times, from several animations. */
  readonly all?: readonly Apart[];
  readonly switched: Switched;
  readonly onChange: (switched: Switched) => void;
}

/** A button for each layer. */
export function OverlaySwitches({ all = [], switched, onChange }: SwitchesProps) {
  if (!all.length) return null;
  const shown = showing(all, switched).map(({ name }) => name);

  function toggle({ name, point }: Apart) {
    const rivals = all.filter((other) => point !== undefined && other.point === point);
    const off = Object.fromEntries(rivals.map((other) => [other.name, false]));
    onChange({ ...switched, ...off, [name]: !shown.includes(name) });
  }

  return (
    <div class="group" role="group" aria-label="Layers apart" style={{ flexWrap: "wrap" }}>
      {[...new Map(all.map((layer) => [layer.name, layer])).values()].map((layer) => (
        <Button
          key={layer.name}
          pressed={shown.includes(layer.name)}
          onClick={() => toggle(layer)}
        >
          {layer.name}
        </Button>
      ))}
    </div>
  );
}
