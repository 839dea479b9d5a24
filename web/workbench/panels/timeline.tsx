import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Button } from "../../shared/controls.tsx";
import { useShownFrames } from "../../shared/overlays.tsx";
import { Still, zoomToFit } from "../../shared/player.tsx";
import { eventsAt } from "../../viewer/timeline.tsx";
import type { BenchProps } from "../bench.ts";
import { CommandButton } from "../command_button.tsx";
import { COMMANDS, moveFrame } from "../commands.ts";
import { Entry } from "../entry.tsx";

/** The largest side of a frame here, in CSS pixels: sprites up to 40 px show doubled. */
const THUMBNAIL = 80;

/** The frames in playing order. Dragging one moves it. */
export function Timeline({ bench }: BenchProps): JSX.Element {
  const { animation, frame, playing } = bench;
  const { width, height } = animation;
  const pictures = useShownFrames(animation);
  const zoom = zoomToFit(animation, THUMBNAIL);
  const [drag, setDrag] = useState<{ from: number; to: number }>();
  const list = useRef<HTMLOListElement>(null);

  useEffect(() => {
    if (playing) return;
    // Not scrollIntoView, which would also scroll the notebook around the page.
    const { scrollLeft, clientWidth, children } = list.current!;
    const { offsetLeft, offsetWidth } = children[frame] as HTMLElement;
    const least = offsetLeft + offsetWidth - clientWidth;
    list.current!.scrollLeft = Math.min(offsetLeft, Math.max(scrollLeft, least));
  }, [frame, playing]);

  function landingAt(index: number): string | undefined {
    if (drag?.to === index && drag.from !== index) return index < drag.from ? "before" : "after";
  }

  return (
    <ol class="wb-strip wb-timeline" ref={list} aria-label="Frames">
      {animation.frames.map((_, index) => (
        <li
          key={index}
          draggable={!bench.gone}
          data-dragged={drag?.from === index}
          data-landing={landingAt(index)}
          onDragStart={(event) => {
            event.dataTransfer!.effectAllowed = "move";
            setDrag({ from: index, to: index });
          }}
          onDragOver={(event) => {
            if (!drag) return;
            event.preventDefault();
            if (drag.to !== index) setDrag({ ...drag, to: index });
          }}
          onDrop={(event) => {
            event.preventDefault();
            if (drag && drag.from !== index) moveFrame(bench, drag.from, index);
          }}
          onDragEnd={() => setDrag(undefined)}
        >
          {/* Firefox does not start a drag from a button element. */}
          <div
            class="wb-cel"
            role="button"
            tabIndex={index === frame ? 0 : -1}
            aria-label={`Frame ${index}`}
            aria-current={index === frame}
            data-marked={bench.marked.includes(index)}
            onClick={() => bench.goTo(index)}
          >
            <span class="wb-cel-events">
              {eventsAt(animation, index) && (
                <span class="wb-event">{eventsAt(animation, index)}</span>
              )}
              {animation.suggested.filter((event) => event.frame === index).map(({ name }) => (
                <span key={name} class="wb-event wb-suggested">{name}?</span>
              ))}
            </span>
            <Still frame={pictures[index]} width={width} height={height} zoom={zoom} />
            <span class="wb-cel-foot">
              <b>{index}</b>
              {Math.round(animation.durations[index])} ms
            </span>
          </div>
        </li>
      ))}
    </ol>
  );
}

/** What can be set of the present frame, and how the animation plays. */
export function FrameTools({ bench }: BenchProps): JSX.Element {
  const { animation, frame } = bench;
  const pause = () => bench.goTo(frame);

  function setEvents(text: string): Promise<boolean> {
    const names = text.split(",").map((name) => name.trim()).filter(Boolean);
    // The empty name removes the events that the frame had.
    return bench.edit({ event: { [frame]: ["", ...names] } });
  }

  function acceptSuggested(): void {
    const named = animation.suggested.map(({ frame, name }) => [frame, name]);
    bench.edit({ event: Object.fromEntries(named) });
  }

  return (
    <>
      <span class="group">
        {[COMMANDS.earlier, COMMANDS.later, COMMANDS.repeat, COMMANDS.drop].map((command) => (
          <CommandButton key={command.label} bench={bench} command={command} />
        ))}
      </span>
      <label class="wb-inline wb-duration">
        <Entry
          title="Duration of the frame"
          value={String(Math.round(animation.durations[frame]))}
          numbers={{ min: 1, step: 1 }}
          onFocus={pause}
          onCommit={(text) => bench.edit({ duration: { [frame]: Number(text) } })}
        />
        ms
      </label>
      <span class="wb-events">
        <Entry
          title="Events of the frame, with commas between"
          placeholder="event"
          value={eventsAt(animation, frame)}
          onFocus={pause}
          onCommit={setEvents}
        />
      </span>
      {animation.suggested.length > 0 && (
        <Button label="Accept the suggested events" onClick={acceptSuggested}>
          Accept {animation.suggested.length}
        </Button>
      )}
      <label class="wb-inline">
        <input
          type="checkbox"
          checked={animation.loop}
          onChange={(event) => bench.edit({ loop: event.currentTarget.checked })}
        />
        Loop
      </label>
    </>
  );
}
