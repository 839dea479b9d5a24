import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Point } from "../../../lib/image/bitmap.ts";
import type { Size } from "../../../lib/image/frame_size.ts";
import { blankCanvas, type Frame } from "../../shared/frames.ts";
import { Still, zoomToFit } from "../../shared/player.tsx";
import { brushed, pixelAt } from "../pointer.ts";

/** The largest side of the pad, in CSS pixels: what the side column has room for. */
const PAD_SIDE = 264;

/** Marked pixels, each as `y * width + x`. */
export type Marks = ReadonlySet<number>;

interface Props extends Size {
  readonly frame: Frame | undefined;
  readonly marks: Marks;
  /** The side of the brush in art pixels. */
  readonly brush: number;
  readonly onChange: (change: (marks: Marks) => Marks) => void;
  readonly onEnd: () => void;
}

/** A frame to paint a mask on. A stroke that starts on a marked pixel erases. */
export function MaskPad(
  { frame, width, height, marks, brush, onChange, onEnd }: Props,
): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const stroke = useRef<{ at: Point; erases: boolean } | null>(null);
  useLayoutEffect(() => draw(canvas.current!.getContext("2d")!, marks), [marks, width, height]);

  function paint(event: PointerEvent): void {
    const at = pixelAt(event, canvas.current!, { width, height });
    const { at: from, erases } = stroke.current ?? { at, erases: marks.has(at.y * width + at.x) };
    stroke.current = { at, erases };
    const touched = new Set(
      brushed(from, at, brush, { width, height }).map(({ x, y }) => y * width + x),
    );
    onChange((old) => erases ? old.difference(touched) : old.union(touched));
  }

  const zoom = zoomToFit({ width, height }, PAD_SIDE);
  return (
    <div class="wb-mask-pad">
      <Still frame={frame} width={width} height={height} zoom={zoom} />
      <canvas
        ref={canvas}
        width={width}
        height={height}
        aria-label="Mask"
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          paint(event);
        }}
        onPointerMove={(event) => stroke.current && paint(event)}
        onLostPointerCapture={() => {
          stroke.current = null;
          onEnd();
        }}
      />
    </div>
  );
}

/** The marks as a `data:` URL, painted on transparent. */
export function maskUrl(marks: Marks, { width, height }: Size): string {
  const context = blankCanvas(width, height);
  draw(context, marks);
  return context.canvas.toDataURL();
}

function draw(context: CanvasRenderingContext2D, marks: Marks): void {
  const { width, height } = context.canvas;
  context.clearRect(0, 0, width, height);
  context.fillStyle = "#ff0080";
  for (const at of marks) context.fillRect(at % width, Math.floor(at / width), 1, 1);
}
