import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ViewerData } from "../../lib/display/viewer/data.ts";
import type { Size } from "../../lib/image/frame_size.ts";
import { paintBackdrop } from "./backdrop.ts";
import type { Frame } from "./frames.ts";
import { useShownFrames } from "./overlays.tsx";
import { everyFrame, frameAt, prefersStill } from "./playback.ts";
import { scaleOf, useOnScreen, usePixelRatio } from "./screen.ts";
import { useTheme } from "./theme.tsx";

/** All players count from this moment, and so play in step. */
const BEGAN = performance.now();

export interface PlayerProps {
  readonly data: Pick<
    ViewerData,
    "width" | "height" | "frames" | "overlays" | "durations" | "loop"
  >;
  readonly zoom: number;
  readonly label: string;
}

/** An animation that plays small, with no controls. It rests when off screen. */
export function Player({ data, zoom, label }: PlayerProps) {
  const box = useRef<HTMLDivElement>(null);
  const frames = useShownFrames(data);
  const visible = useOnScreen(box);
  const [index, setIndex] = useState(0);
  useEffect(() => {
    if (!visible || prefersStill()) return;
    return everyFrame(() => setIndex(frameAt(data, performance.now() - BEGAN)));
  }, [visible, data]);
  return (
    <div ref={box} role="img" aria-label={label}>
      <Still frame={frames[index]} width={data.width} height={data.height} zoom={zoom} />
    </div>
  );
}

export interface StillProps {
  readonly frame: Frame | undefined;
  /** In art pixels. */
  readonly width: number;
  readonly height: number;
  /** Whole, or below 1 for a frame too large to show in full. */
  readonly zoom: number;
}

/** One frame on a checkerboard. */
export function Still({ frame, width, height, zoom }: StillProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const ratio = usePixelRatio();
  const theme = useTheme();
  const scale = zoom < 1 ? zoom * ratio : scaleOf(zoom, ratio);
  const across = Math.ceil(width * scale);
  const down = Math.ceil(height * scale);
  useLayoutEffect(() => {
    const context = canvas.current!.getContext("2d")!;
    paintBackdrop(context, "checker", theme, Math.ceil(scale));
    context.imageSmoothingEnabled = zoom < 1;
    if (frame) context.drawImage(frame.canvas, 0, 0, across, down);
  }, [frame, across, down, theme]);
  const style = { width: `${across / ratio}px`, height: `${down / ratio}px` };
  return <canvas ref={canvas} width={across} height={down} style={style} />;
}

/** The largest zoom at which a picture's longer side fits in `side` CSS pixels. */
export function zoomToFit({ width, height }: Size, side: number) {
  const room = side / Math.max(width, height);
  return room < 1 ? room : Math.floor(room);
}
