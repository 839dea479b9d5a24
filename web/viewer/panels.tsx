// What stands around the stage: the readout, the palette and the verdict.

import type { Reason, ViewerData } from "../../lib/display/viewer/data.ts";
import { classes, VerdictBadge } from "../shared/controls.tsx";
import { Icon } from "../shared/icons.tsx";
import { describe, type Highlight } from "./highlight.ts";
import type { Cursor } from "./stage.tsx";
import { eventsAt } from "./timeline.tsx";

/** The rarest colours are kept, since a stray pixel's is among them. */
const MOST_SWATCHES = 256;

interface ReadoutProps {
  readonly data: ViewerData;
  readonly frame: number;
  readonly showPivot: boolean;
  readonly cursor?: Cursor;
  readonly color: string | null;
}

/** The frame, and the pixel under the pointer. */
export function Readout({ data, frame, showPivot, cursor, color }: ReadoutProps) {
  const events = eventsAt(data, frame);
  const pivot = data.pivots[frame];
  return (
    <div class="viewer-readout mono">
      <span data-readout="frame">frame {frame}</span>
      <span class="faint">{Math.round(data.durations[frame])} ms</span>
      {showPivot && pivot && <span class="faint">pivot {pivot.x},{pivot.y}</span>}
      {events && (
        <span class="viewer-event">
          <Icon name="flag" size={7} /> {events}
        </span>
      )}
      <span class={classes("viewer-last", !cursor && "faint")} data-readout="pixel">
        {cursor ? `${cursor.x},${cursor.y} ` : `${data.width}×${data.height}`}
        {cursor && color && <i class="viewer-chip" style={{ background: color }} />}
        {cursor && (color ?? "clear")}
      </span>
    </div>
  );
}

interface PaletteProps {
  readonly data: ViewerData;
  readonly lit?: string;
  readonly highlight?: Highlight;
  /** The parent's colour, such as the pencil's. */
  readonly chosen?: string;
  readonly hovered: string | null;
  readonly onClick: (color: string) => void;
}

export function Palette({ data, lit, highlight, chosen, hovered, onClick }: PaletteProps) {
  const { palette } = data;
  const half = MOST_SWATCHES / 2;
  const cut = palette.length > MOST_SWATCHES;
  const shown = cut ? [...palette.slice(0, half), ...palette.slice(-half)] : palette;
  return (
    <section aria-label="Palette">
      <div class="viewer-heading">
        Palette <span class="mono">{cut && `${MOST_SWATCHES} of `}{palette.length}</span>
      </div>
      <div class="viewer-swatches">
        {shown.map((color) => (
          <button
            key={color}
            type="button"
            class={classes(color === chosen && "chosen", color === hovered && "hovered")}
            style={{ background: color }}
            aria-label={color}
            title={color}
            aria-pressed={color === lit}
            onClick={() => onClick(color)}
          />
        ))}
      </div>
      <div class="viewer-found" role="status">
        {lit && highlight
          ? (
            <>
              <code>{lit}</code> {describe(highlight, data.frames.length)}
            </>
          )
          : <span class="faint">Rarest last. Click one to find it.</span>}
      </div>
    </section>
  );
}

interface VerdictProps {
  readonly data: ViewerData;
  readonly lit?: string;
  readonly onClick: (reason: Reason) => void;
}

export function Verdict({ data, lit, onClick }: VerdictProps) {
  return (
    <section aria-label="Verdict">
      <div class="viewer-heading">
        Verdict <VerdictBadge verdict={data.verdict} score={data.score} />
      </div>
      {data.reasons.map((reason) => (
        <button
          key={reason.text}
          type="button"
          class="viewer-reason"
          disabled={!reason.frames.length}
          aria-pressed={reason.text === lit}
          onClick={() => onClick(reason)}
        >
          {withCode(reason.text)}
          {reason.frames.length > 0 && (
            <span class="viewer-where">Show {describe(reason, data.frames.length)}</span>
          )}
        </button>
      ))}
    </section>
  );
}

interface UnsureProps {
  readonly data: ViewerData;
  readonly lit: boolean;
  readonly onClick: () => void;
}

/** Offers to mark the pixels that a skin had to guess at, if there are any. */
export function Unsure({ data: { unsure, frames }, lit, onClick }: UnsureProps) {
  if (!unsure?.frames.length) return null;
  return (
    <section aria-label="Skin">
      <div class="viewer-heading">Skin</div>
      <button type="button" class="viewer-reason" aria-pressed={lit} onClick={onClick}>
        The skin had to guess in places.
        <span class="viewer-where">Show {describe(unsure, frames.length)}</span>
      </button>
    </section>
  );
}

/** Advice writes settings in braces, and the names of options in backticks. */
function withCode(text: string) {
  return text.split(/(\{.*?\}|`.*?`)/)
    .map((part, i) => i % 2 ? <code key={i}>{part.replaceAll("`", "")}</code> : part);
}
