import { useEffect, useRef } from "preact/hooks";
import type { ViewerData } from "../../lib/display/viewer/data.ts";
import { classes } from "../shared/controls.tsx";
import type { Frame } from "../shared/frames.ts";
import { Icon } from "../shared/icons.tsx";
import type { Playback } from "../shared/playback.ts";
import { Still, zoomToFit } from "../shared/player.tsx";

/** The most CSS pixels of a thumbnail's longer side. */
const THUMBNAIL = 64;

interface TimelineProps {
  readonly data: ViewerData;
  readonly frames: readonly Frame[];
  readonly playback: Playback;
  readonly marked: readonly number[];
}

/** The names of a frame's events. */
export function eventsAt({ events }: ViewerData, frame: number): string {
  return events.filter((event) => event.frame === frame).map(({ name }) => name).join(", ");
}

/** Every frame as a thumbnail, to click or to scrub along. */
export function Timeline({ data, frames, playback, marked }: TimelineProps) {
  const strip = useRef<HTMLDivElement>(null);
  const { width, height } = data;
  useEffect(() => {
    if (playback.playing) return;
    // `scrollIntoView` would scroll the notebook too.
    const box = strip.current!;
    const { offsetLeft, offsetWidth } = box.children[playback.frame] as HTMLElement;
    const least = offsetLeft + 1.5 * offsetWidth - box.clientWidth;
    box.scrollLeft = Math.min(Math.max(box.scrollLeft, least), offsetLeft - offsetWidth / 2);
  }, [playback.frame, playback.playing]);
  return (
    <div class="viewer-timeline" role="group" aria-label="Frames" ref={strip}>
      {data.durations.map((ms, i) => {
        const events = eventsAt(data, i);
        const isMarked = marked.includes(i);
        return (
          <button
            key={i}
            type="button"
            class={classes("viewer-thumbnail", isMarked && "marked")}
            tabIndex={i === playback.frame ? 0 : -1}
            aria-label={[`Frame ${i}`, events, isMarked && "marked"].filter(Boolean).join(", ")}
            aria-current={i === playback.frame}
            title={`Frame ${i}: ${Math.round(ms)} ms ${events}`}
            onClick={() => playback.seek(i)}
            onPointerMove={({ buttons, pointerType }) =>
              buttons === 1 && pointerType === "mouse" && playback.seek(i)}
          >
            <Still frame={frames[i]} {...{ width, height }} zoom={zoomToFit(data, THUMBNAIL)} />
            <span class="mono">{i}{events && <Icon name="flag" size={7} />}</span>
          </button>
        );
      })}
    </div>
  );
}
