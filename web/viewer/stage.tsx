import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Point } from "../../lib/image/bitmap.ts";
import type { Size } from "../../lib/image/frame_size.ts";
import { scaleOf, usePixelRatio } from "../shared/screen.ts";
import { useTheme } from "../shared/theme.tsx";
import { paint, type Scene } from "./paint.ts";
import type { LayerName } from "./settings.ts";

/** A pixel under the pointer, and the layer that it is in. */
export interface Cursor extends Point {
  readonly layer: LayerName;
}

export interface StageProps {
  readonly element: RefObject<HTMLDivElement | null>;
  readonly scenes: readonly (readonly [LayerName, Scene])[];
  readonly zoom: number;
  readonly cursor?: Cursor;
  /** The pixel to keep in view when the zoom changes, unless the pointer is on another. */
  readonly focus?: Point;
  /** Whether the main button draws. If not, it pans. */
  readonly drawing: boolean;
  readonly onPointer: (type: "down" | "move" | "up", at: Cursor, event: PointerEvent) => void;
  readonly onPick: (at: Cursor) => void;
  readonly onLeave: () => void;
  readonly onZoom: (direction: number) => void;
}

/** In CSS pixels, as in viewer.css: the space around and between panes, and a pane's caption. */
const GAP = 12;
const CAPTION = 20;
/** A pointer that moved fewer CSS pixels than this has clicked, and not dragged. */
const CLICK_SLOP = 4;
/** How far a wheel turns, or fingers pinch, for one step of zoom. */
const WHEEL_STEP = 40;
const MIDDLE_BUTTON = 1;

/** The largest whole zoom at which so many panes fit on the stage, in any number of columns. */
export function fittingZoom(frame: Size, panes: number, stage: Size): number {
  let best = 1;
  for (let columns = 1; columns <= panes; columns++) {
    const rows = Math.ceil(panes / columns);
    const width = (stage.width - GAP) / columns - GAP;
    const height = (stage.height - GAP) / rows - GAP - (panes > 1 ? CAPTION : 0);
    best = Math.max(best, Math.floor(Math.min(width / frame.width, height / frame.height)));
  }
  return best;
}

/** The frame, once for each layer on show, in an area that pans and zooms. */
export function Stage(props: StageProps) {
  const { element, scenes, zoom, cursor, focus, drawing } = props;
  const ratio = usePixelRatio();
  const scale = scaleOf(zoom, ratio);
  const side = scale / ratio;
  const { width, height } = scenes[0][1];
  const drag = useRef<{ x: number; y: number; left: number; top: number; moved: boolean }>(null);
  const pointer = useRef<Point>({ x: 0, y: 0 });
  const wheel = useRef(0);

  useLayoutEffect(() => {
    const stage = element.current!;
    const view = stage.getBoundingClientRect();
    const pane = stage.querySelector(`[data-layer="${cursor?.layer ?? scenes.at(-1)![0]}"]`);
    const box = pane?.getBoundingClientRect() ?? view;
    const art = cursor ?? focus ?? { x: width / 2, y: height / 2 };
    const middle = { x: view.left + view.width / 2, y: view.top + view.height / 2 };
    const screen = cursor ? pointer.current : middle;
    stage.scrollBy(
      box.left + (art.x + 0.5) * side - screen.x,
      box.top + (art.y + 0.5) * side - screen.y,
    );
  }, [side]);

  const handle = (type: "down" | "move" | "up", layer: LayerName) => (event: PointerEvent) => {
    const canvas = event.currentTarget as HTMLCanvasElement;
    const stage = element.current!;
    const box = canvas.getBoundingClientRect();
    const { clientX: x, clientY: y } = event;
    const at = { layer, x: Math.floor((x - box.left) / side), y: Math.floor((y - box.top) / side) };
    pointer.current = { x, y };
    if (type === "down") {
      canvas.setPointerCapture(event.pointerId);
      const pans = !drawing || event.button === MIDDLE_BUTTON;
      const start = { x, y, left: stage.scrollLeft, top: stage.scrollTop, moved: false };
      drag.current = pans ? start : null;
    }
    const pan = drag.current;
    if (!pan || !drawing) props.onPointer(type, at, event);
    if (!pan) return;
    pan.moved ||= Math.hypot(x - pan.x, y - pan.y) > CLICK_SLOP;
    if (pan.moved) stage.scrollTo(pan.left + pan.x - x, pan.top + pan.y - y);
    if (type !== "up") return;
    drag.current = null;
    if (!pan.moved && event.type === "pointerup" && event.button === 0) props.onPick(at);
  };

  const onWheel = (event: WheelEvent) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    wheel.current -= event.deltaY;
    if (Math.abs(wheel.current) < WHEEL_STEP) return;
    props.onZoom(wheel.current);
    wheel.current = 0;
  };

  return (
    <div class="viewer-stage" ref={element} tabIndex={-1} onWheel={onWheel}>
      <div class="viewer-panes">
        {scenes.map(([layer, scene]) => (
          <figure key={layer}>
            <div
              class="viewer-pane"
              data-layer={layer}
              style={{ touchAction: drawing ? "none" : "auto" }}
              onPointerDown={handle("down", layer)}
              onPointerMove={handle("move", layer)}
              onPointerUp={handle("up", layer)}
              onPointerCancel={handle("up", layer)}
              onPointerLeave={(event) => event.pointerType !== "touch" && props.onLeave()}
            >
              <Picture scene={scene} label={`The ${layer}`} scale={scale} ratio={ratio} />
              {cursor && (
                <div
                  class="viewer-cursor"
                  style={{
                    left: `${cursor.x * side}px`,
                    top: `${cursor.y * side}px`,
                    width: `${side}px`,
                    height: `${side}px`,
                  }}
                />
              )}
            </div>
            {scenes.length > 1 && <figcaption class="faint">{layer}</figcaption>}
          </figure>
        ))}
      </div>
    </div>
  );
}

function Picture(props: { scene: Scene; label: string; scale: number; ratio: number }) {
  const { scene, label, scale, ratio } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const theme = useTheme();
  const width = scene.width * scale;
  const height = scene.height * scale;
  useLayoutEffect(
    () => paint(canvas.current!.getContext("2d")!, scene, theme, scale, Math.ceil(ratio)),
    [...Object.values(scene), theme, scale, ratio],
  );
  const style = { width: `${width / ratio}px`, height: `${height / ratio}px` };
  return (
    <canvas
      ref={canvas}
      role="img"
      aria-label={label}
      width={width}
      height={height}
      style={style}
    />
  );
}
