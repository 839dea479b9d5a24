import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { clamp } from "../../../lib/base/numbers.ts";
import type { Point } from "../../../lib/image/bitmap.ts";
import { namesIn, type PartName, PARTS } from "../../../lib/puppet/parts/names.ts";
import { brushed, pixelAt, takeArrow } from "../pointer.ts";

type Joint = readonly number[];

interface Props {
  readonly sprite: string;
  readonly rows: readonly string[];
  /** The joints or the points, by name, and which of the two they are. */
  readonly joints: Readonly<Record<string, Joint>>;
  readonly kind: "Joint" | "Point";
  /** The side of the brush in art pixels. Without one, the joints show and can be dragged. */
  readonly brush?: number;
  readonly onEnd: () => void;
  /** Is told the part under the pointer. */
  readonly onOver: (part?: PartName) => void;
  readonly onPaint: (pixels: readonly Point[]) => void;
  readonly onJoint: (name: string, to: Joint) => void;
}

/** The sprite under its tinted parts, to paint on or to drag joints over. */
export function RigPad(props: Props): JSX.Element {
  const { sprite, rows, joints, kind, brush, onEnd, onOver, onPaint, onJoint } = props;
  const width = rows[0].length, height = rows.length;
  const canvas = useRef<HTMLCanvasElement>(null), last = useRef<Point | null>(null);
  useLayoutEffect(() => {
    const context = canvas.current!.getContext("2d")!;
    context.clearRect(0, 0, width, height);
    namesIn(rows).forEach((name, i) => {
      if (!name) return;
      context.fillStyle = PARTS[name].color;
      context.fillRect(i % width, Math.floor(i / width), 1, 1);
    });
  }, [rows]);

  const under = (event: PointerEvent): Point => pixelAt(event, canvas.current!, { width, height });

  /** The handlers of a drag that calls `work` for each stretch of it. */
  const dragging = (work: (from: Point, to: Point) => void) => ({
    onPointerDown(event: PointerEvent): void {
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      last.current = under(event);
      if (brush) work(last.current, last.current);
    },
    onPointerMove(event: PointerEvent): void {
      if (last.current) work(last.current, last.current = under(event));
    },
    onLostPointerCapture(): void {
      last.current = null;
      onEnd();
    },
  });

  const paint = (from: Point, to: Point): void =>
    onPaint(brushed(from, to, brush!, { width, height }));
  const move = (name: string, { x, y }: Point): void =>
    onJoint(name, [clamp(x, 0, width - 1), clamp(y, 0, height - 1)]);

  function nudge(event: KeyboardEvent, name: string, [x, y]: Joint): void {
    const by = takeArrow(event);
    if (!by) return;
    move(name, { x: x + by.x, y: y + by.y });
    onEnd();
  }

  return (
    <div
      class="wb-rig-pad"
      style={{ "--ratio": width / height }}
      onPointerMove={(event) => {
        const { x, y } = under(event);
        onOver(namesIn([rows[y]?.[x] ?? ""])[0]);
      }}
      onPointerLeave={() => onOver()}
    >
      <img src={sprite} alt="" draggable={false} />
      <canvas
        ref={canvas}
        width={width}
        height={height}
        aria-label="Parts"
        data-paints={!!brush}
        {...brush ? dragging(paint) : {}}
      />
      {!brush && Object.entries(joints).map(([name, [x, y]]) => (
        <button
          key={name}
          type="button"
          aria-label={`${kind} of ${name}`}
          title={`${name}: ${x},${y}`}
          style={{
            left: `${(x + 0.5) / width * 100}%`,
            top: `${(y + 0.5) / height * 100}%`,
            background: PARTS[name as PartName]?.color ?? "#fff",
          }}
          onKeyDown={(event) => nudge(event, name, [x, y])}
          {...dragging((_, to) => move(name, to))}
        >
          <span data-left={x < width / 2}>{name.replaceAll("_", " ")}</span>
        </button>
      ))}
    </div>
  );
}
