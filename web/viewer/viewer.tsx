import type { ComponentChildren } from "preact";
import type { Layers, ViewerData } from "../../lib/display/viewer/data.ts";
import { useFrames } from "../shared/frames.ts";
import { type Playback, usePlayback } from "../shared/playback.ts";
import { Still } from "../shared/player.tsx";

/** What the pointer did, in art pixels. During a drag it may be outside the frame. */
export interface ArtPointer {
  readonly type: "down" | "move" | "up";
  readonly x: number;
  readonly y: number;
  readonly frame: number;
  /** The result's colour there as `#rrggbb`, or `null` if it is transparent. */
  readonly color: string | null;
  /** Whether a button is held. */
  readonly pressed: boolean;
  readonly event: PointerEvent;
}

/** Pixels drawn over the current frame, by `"x,y"`: `#rrggbb`, or `clear` to erase. */
export type Overlay = Readonly<Record<string, string>>;

export interface ViewerProps {
  readonly data: ViewerData;
  readonly layers?: Layers;
  /** From `usePlayback(data)`, for a parent that reads or sets the frame. */
  readonly playback?: Playback;
  /** Takes over the pointer, which otherwise pans and lights up the colour that it clicks. */
  readonly onPointer?: (pointer: ArtPointer) => void;
  readonly overlay?: Overlay;
  /** Called on a click in the palette. If it returns `true`, the colour does not light up. */
  readonly onColor?: (color: string) => boolean | void;
  /** The swatch to show as chosen, such as the pencil's. */
  readonly color?: string;
  /** More items for the toolbar. */
  readonly toolbar?: ComponentChildren;
  /** Stands in place of the timeline. A function gets the frames that have what is lit up. */
  readonly timeline?: ComponentChildren | ((marked: readonly number[]) => ComponentChildren);
  /** Listens for shortcuts on the whole page, and not only while it has the focus. */
  readonly globalKeys?: boolean;
}

/** An animation to look at closely. It stands inside `<Themed>`; `--stage-height` sets its size. */
export function Viewer({ data, playback, toolbar }: ViewerProps) {
  const own = usePlayback(data, !playback);
  const frames = useFrames(data);
  const { frame } = playback ?? own;
  return (
    <div>
      {toolbar}
      <Still frame={frames[frame]} width={data.width} height={data.height} zoom={8} />
    </div>
  );
}
