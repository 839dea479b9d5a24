import { useEffect, useMemo, useRef } from "preact/hooks";
import { clamp, median } from "../../lib/base/numbers.ts";
import type { Point } from "../../lib/image/bitmap.ts";
import { paintBackdrop } from "../shared/backdrop.ts";
import { usePictures } from "../shared/frames.ts";
import { paintBoxes, paintPivot, paintPoints } from "../shared/marks.ts";
import { showing, type Switched } from "../shared/overlays.tsx";
import { everyFrame } from "../shared/playback.ts";
import { usePixelRatio, useSize } from "../shared/screen.ts";
import { useTheme } from "../shared/theme.tsx";
import type { Walker } from "./walker.ts";

/** The share of the field's height that the tallest frame takes at most. */
const FRAME_SHARE = 0.5;
/** Body heights a second. */
const SPEED = 1.5;
/** A tab that was hidden does not make up for more milliseconds than this. */
const LONGEST_TICK_MS = 100;

interface Props {
  readonly walker: Walker;
  /** The way that the keys push. */
  readonly push: () => Point;
  readonly marks: boolean;
  readonly switched: Switched;
  /** Called after each repaint. */
  readonly onTick: () => void;
}

/** The ground that a character walks on. Every frame is drawn about its pivot, at one zoom. */
export function Field({ walker, push, marks, switched, onTick }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(box);
  const ratio = usePixelRatio();
  const theme = useTheme();
  const urls = useMemo(
    () =>
      walker.roles.flatMap(({ data }) =>
        [data, ...data.overlays ?? []].flatMap(({ frames }) => frames)
      ),
    [walker],
  );
  const pictures = usePictures(urls);
  const [width, height] = [size.width, size.height].map((side) => Math.floor(side * ratio));

  useEffect(() => {
    const context = canvas.current!.getContext("2d")!;
    const own = walker.roles.filter(({ character }) => character === walker.character);
    const tallest = Math.max(...own.map(({ data }) => data.height));
    const body = median(own.map(({ data }) => data.boxes[0].body?.height ?? data.height));
    const scale = Math.max(1, Math.floor(height * FRAME_SHARE / tallest));
    const [across, down] = [width, height].map((side) => Math.floor(side / scale / 2));
    const line = Math.ceil(ratio);
    let before = performance.now();
    return everyFrame(() => {
      const now = performance.now(), ms = Math.min(now - before, LONGEST_TICK_MS);
      before = now;
      walker.advance(ms, push(), SPEED * body * ms / 1000);
      const { x, y } = walker.position;
      // The position is that of the feet, so the body's middle is half a body above it.
      walker.position = { x: clamp(x, -across, across), y: clamp(y, -down, down - body / 2) };
      const foot = {
        x: across + Math.round(walker.position.x),
        y: down + Math.round(walker.position.y + body / 2),
      };
      const { role: { data }, frame, flipped, offset } = walker.pose;
      const shown = showing(data.overlays, switched);
      const inDepth = [
        ...shown.filter(({ behind }) => behind),
        data,
        ...shown.filter(({ behind }) => !behind),
      ];
      paintBackdrop(context, "checker", theme, scale);
      context.save();
      context.imageSmoothingEnabled = false;
      context.translate((foot.x + offset.x) * scale, (foot.y + offset.y) * scale);
      context.scale(flipped ? -1 : 1, 1);
      const pivot = data.pivots[frame];
      context.translate(-Math.round(pivot.x * scale), -Math.round(pivot.y * scale));
      for (const { frames } of inDepth) {
        const picture = pictures[urls.indexOf(frames[frame])];
        if (picture) {
          context.drawImage(picture.canvas, 0, 0, data.width * scale, data.height * scale);
        }
      }
      if (marks) {
        paintBoxes(context, data.boxes[frame], scale, line);
        paintPoints(context, data.points?.[frame] ?? {}, scale, line);
      }
      context.restore();
      if (marks) paintPivot(context, foot, scale, line);
      onTick();
    });
  }, [walker, walker.character, pictures, marks, switched, width, height, theme]);

  return (
    <div class="play-field" ref={box}>
      <canvas ref={canvas} role="img" aria-label="The character" width={width} height={height} />
    </div>
  );
}
