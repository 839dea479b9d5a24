import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Layers, ViewerData } from "../../lib/display/viewer/data.ts";
import { colorAt, useFrames, usePictures } from "../shared/frames.ts";
import { OverlaySwitches, type Switched, useAround, useStacked } from "../shared/overlays.tsx";
import { type Playback, usePlayback } from "../shared/playback.ts";
import { useOnScreen, usePixelRatio, useSize } from "../shared/screen.ts";
import { commandsOf, type Controls, isShortcut } from "./commands.ts";
import { locate, type Subject } from "./highlight.ts";
import type { Overlay, Scene } from "./paint.ts";
import { Palette, Readout, Unsure, Verdict } from "./panels.tsx";
import { beside, DEFAULTS, type LayerName, layerNames, zoomsFor } from "./settings.ts";
import { type Cursor, fittingZoom, Stage, type StageProps } from "./stage.tsx";
import { Timeline } from "./timeline.tsx";
import { Shortcuts, Toolbar } from "./toolbar.tsx";
import css from "./viewer.css" with { type: "text" };

/** What the pointer did, in art pixels. During a drag it may be outside the frame. */
export interface ArtPointer {
  readonly type: "down" | "move" | "up";
  readonly x: number;
  readonly y: number;
  readonly frame: number;
  /** The result's colour there as `#rrggbb`, or `null` if it is transparent. */
  readonly color: string | null;
  readonly event: PointerEvent;
}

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
  /** What shows whatever the reader has chosen, since a tool works on it. */
  readonly shows?: "pivot" | "boxes" | "points";
  /** For a parent with its own timeline, which replaces the viewer's: the frames with what is lit up. */
  readonly onMarked?: (frames: readonly number[]) => void;
  /** Listens for shortcuts on the whole page, and not only while it has the focus. */
  readonly globalKeys?: boolean;
}

const NO_PIXELS: readonly number[] = [];

/** An animation to look at closely. It stands inside `<Themed>`; `--stage-height` sets its size. */
export function Viewer(props: ViewerProps) {
  const { data, layers, overlay, onMarked, globalKeys } = props;
  const { width, height, loop } = data;
  const count = data.frames.length;
  const root = useRef<HTMLDivElement>(null);
  const stage = useRef<HTMLDivElement>(null);

  const visible = useOnScreen(root);
  const own = usePlayback(data, visible && !props.playback);
  const playback = props.playback ?? own;
  const frame = Math.min(playback.frame, count - 1);
  const [switched, setSwitched] = useState<Switched>({});
  const bodies = useFrames(data);
  const around = useAround(data, switched);
  const frames = useStacked(bodies, around);
  const pictures = {
    video: usePictures(layers?.video),
    mask: usePictures(layers?.mask),
    redraw: usePictures(layers?.redraw),
    result: frames,
  };

  const [settings, setSettings] = useState(DEFAULTS);
  const [cursor, setCursor] = useState<Cursor>();
  const [subject, setSubject] = useState<Subject>();
  const highlight = useMemo(() => locate(subject, data, frames), [
    subject,
    data.reasons,
    data.unsure,
    frames,
  ]);
  const marked = highlight?.frames ?? [];
  useEffect(() => onMarked?.(marked), [String(marked)]);
  const lit = highlight?.pixels && (highlight.pixels[frame] ?? NO_PIXELS);
  const litColor = highlight && subject && "color" in subject ? subject.color : undefined;
  const litReason = subject && "reason" in subject ? subject.reason : undefined;

  const litUnsure = !!subject && "unsure" in subject;
  const showPivot = settings.pivot || props.shows === "pivot";
  const names = layerNames(layers);
  const layer = names.includes(settings.layer) ? settings.layer : "result";
  const shown = settings.sideBySide ? names : [layer];
  const zooms = zoomsFor(Math.max(width, height) * usePixelRatio());
  const fitting = fittingZoom(data, shown.length, useSize(stage));
  const zoom = Math.min(settings.zoom ?? fitting, zooms.at(-1)!);

  const controls: Controls = {
    playback,
    count,
    settings: { ...settings, layer },
    layers: names,
    change: (changes) => setSettings((old) => ({ ...old, ...changes })),
    zoomBy: (direction) => controls.change({ zoom: beside(zooms, zoom, direction) }),
    nextMarked() {
      const inOrder = marked.toSorted((a, b) => a - b);
      if (inOrder.length) playback.seek(inOrder.find((i) => i > frame) ?? inOrder[0]);
    },
  };
  const commands = commandsOf(controls);

  /** Lights a subject up and stops on it. A colour that every frame has plays on. */
  function show(next: Subject | undefined) {
    setSubject(next);
    const found = locate(next, data, frames)?.frames;
    if (!next || !found) return;
    if (!("color" in next)) playback.seek(found[0]);
    else if (found.length < count) playback.seek(found.includes(frame) ? frame : found[0]);
  }
  const showColor = (color: string | null) =>
    show(color && color !== litColor ? { color } : undefined);

  function onKeyDown(event: KeyboardEvent) {
    if (!isShortcut(event, root.current!)) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const command = Object.values(commands).find(({ keys }) => keys.includes(key));
    if (command) command.run();
    else if (key === "Escape" && settings.help) commands.help.run();
    else if (key === "Escape" && highlight) show(undefined);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
  useLayoutEffect(() => {
    if (!globalKeys) return;
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });

  /** A clicked button does not keep the focus, or Space would press it again instead of playing. */
  function onMouseDown(event: MouseEvent) {
    if (!(event.target as Element).closest("button:not([draggable=true]), .viewer-stage")) return;
    event.preventDefault();
    root.current!.focus({ preventScroll: true });
  }

  /** A layer's colour in the middle of an art pixel. */
  function colorIn(name: LayerName, { x, y }: Cursor): string | null {
    const picture = pictures[name][frame];
    if (!picture) return null;
    const cell = picture.canvas.width / width;
    return colorAt(picture, Math.floor((x + 0.5) * cell), Math.floor((y + 0.5) * cell));
  }
  const onPointer: StageProps["onPointer"] = (type, at, event) => {
    const { x, y } = at;
    setCursor(x >= 0 && y >= 0 && x < width && y < height ? at : undefined);
    const color = colorIn("result", at);
    props.onPointer?.({ type, x, y, frame, color, event });
  };

  function sceneOf(name: LayerName): Scene {
    const isResult = name === "result";
    const neighbour = (by: number) =>
      isResult && settings.onion
        ? frames[loop ? (frame + by + count) % count : frame + by]
        : undefined;
    return {
      width,
      height,
      picture: (isResult ? bodies : pictures[name])[frame],
      around: isResult ? around[frame] : undefined,
      backdrop: settings.backdrop,
      grid: settings.grid,
      before: neighbour(-1),
      after: neighbour(1),
      overlay: isResult ? overlay : undefined,
      pivot: showPivot ? data.pivots[frame] : undefined,
      boxes: settings.boxes || props.shows === "boxes" ? data.boxes[frame] : undefined,
      points: settings.boxes || props.shows === "points" ? data.points?.[frame] : undefined,
      lit,
    };
  }

  return (
    <div
      class="viewer"
      ref={root}
      role="group"
      aria-label="Animation viewer"
      tabIndex={0}
      onKeyDown={globalKeys ? undefined : onKeyDown}
      onMouseDown={onMouseDown}
    >
      <style>{css}</style>
      <Toolbar controls={controls} commands={commands} zoom={zoom}>
        <OverlaySwitches all={data.overlays} switched={switched} onChange={setSwitched} />
      </Toolbar>
      <div class="viewer-body">
        <div class="viewer-main">
          <Stage
            element={stage}
            scenes={shown.map((name) => [name, sceneOf(name)])}
            zoom={zoom}
            cursor={cursor}
            focus={lit?.length ? { x: lit[0] % width, y: Math.floor(lit[0] / width) } : undefined}
            drawing={Boolean(props.onPointer)}
            onPointer={onPointer}
            onPick={(at) => showColor(colorIn("result", at))}
            onLeave={() => setCursor(undefined)}
            onZoom={controls.zoomBy}
          />
          <Readout
            data={data}
            frame={frame}
            showPivot={showPivot}
            cursor={cursor}
            color={cursor ? colorIn(cursor.layer, cursor) : null}
          />
          {settings.help && <Shortcuts commands={commands} />}
        </div>
        {!onMarked && <Timeline data={data} frames={frames} playback={playback} marked={marked} />}
        <div class="viewer-side">
          <Palette
            data={data}
            lit={litColor}
            highlight={highlight}
            chosen={props.color}
            hovered={cursor ? colorIn("result", cursor) : null}
            onClick={(color) => props.onColor?.(color) || showColor(color)}
          />
          <Verdict
            data={data}
            lit={litReason}
            onClick={({ text }) => show(text === litReason ? undefined : { reason: text })}
          />
          <Unsure
            data={data}
            lit={litUnsure}
            onClick={() => show(litUnsure ? undefined : { unsure: true })}
          />
        </div>
      </div>
    </div>
  );
}
