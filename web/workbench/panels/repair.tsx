import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { count } from "../../../lib/base/phrases.ts";
import type { Choices, RepairRequest } from "../../../lib/display/workbench/repair.ts";
import { Button, Segmented } from "../../shared/controls.tsx";
import { useFrames } from "../../shared/frames.ts";
import { Still, zoomToFit } from "../../shared/player.tsx";
import { Alert } from "../banners.tsx";
import type { BenchProps } from "../bench.ts";
import { Entry } from "../entry.tsx";
import { post, wordsOf } from "../session/api.ts";
import { useAnswer, useResource } from "../session/use_answer.ts";
import { useDraft } from "../session/use_draft.ts";
import { type Marks, MaskPad, maskUrl } from "./mask_pad.tsx";
import style from "./repair.css" with { type: "text" };

/** The largest side of a candidate, in CSS pixels: two fit in a row. */
const CANDIDATE_SIDE = 112;
/** The cost is asked for once a stroke has rested this long. */
const QUOTE_DELAY_MS = 250;
const USUAL = { candidates: 4, denoise: 0.6, seed: 1 };

/** Paint a mask on the current frame, have Krea redraw it, and pick a candidate. */
export function RepairPanel({ bench }: BenchProps): JSX.Element {
  const { run, frame, animation, state, playing } = bench, { width, height } = animation;
  const frames = useFrames(animation);
  const { value: draft, stroke, end, save } = useDraft(bench, "repair");
  // Marks count along rows, so they mean nothing on frames of another width.
  const marksOf = (one: typeof draft): Marks => new Set(one?.width === width ? one.marks : []);
  const marks = useMemo(() => marksOf(draft), [draft, width]);
  const { candidates, denoise, seed } = draft ?? USUAL, settings = { candidates, denoise, seed };
  const drafted = (next: Marks) => ({ ...settings, frame, width, marks: [...next] });
  const [brush, setBrush] = useState(3);

  const busy = !!state.job;
  const [error, setError] = useState<string>();
  // Quotes and candidates are slow to work out, and saving a stroke of the mask changes neither.
  const version = useMemo(() => String([state.edits, state.animation.frames]), [state.revision]);
  const choices = useResource("repair", run, version).value;
  const repair = (): RepairRequest => (
    { frame, ...settings, mask: marks.size ? maskUrl(marks, animation) : undefined }
  );

  useEffect(
    () =>
      bench.goTo(Math.min(draft?.marks.length ? draft.frame : frame, animation.frames.length - 1)),
    [draft?.frame],
  );
  const asked = useAnswer(
    playing ? undefined : () => post("repair", run, { ...repair(), quote: true }),
    [frame, playing, [...marks], settings, version],
    QUOTE_DELAY_MS,
  );
  const quote = asked.error ? { cost: asked.error, possible: false } : asked.value;

  async function send(request: RepairRequest): Promise<void> {
    setError(undefined);
    await post("repair", run, request).catch((failure) => setError(wordsOf(failure)));
  }

  const field = (key: keyof typeof settings, min: number, step: number): JSX.Element => (
    <label class="wb-hint">
      {key}
      <Entry
        numbers={{ min, step }}
        value={String(settings[key])}
        onCommit={(text) => save({ ...drafted(marks), [key]: +text })}
      />
    </label>
  );
  return (
    <section class="wb-repair">
      <style>{style}</style>
      {error && <Alert text={error} onClose={() => setError(undefined)} />}
      {choices && (
        <Candidates
          choices={choices}
          disabled={busy}
          onChoose={(choose) => send({ choose })}
        />
      )}
      <p class="wb-hint">
        {marks.size
          ? `${count(marks.size, "pixel")} of frame ${frame}. Start on the mask to erase.`
          : `Paint the part of frame ${frame} to redraw, or redraw it all.`}
      </p>
      <div onPointerDown={() => bench.goTo(frame)}>
        <MaskPad
          {...{ width, height, marks, brush }}
          frame={frames[frame]}
          onChange={(change) => stroke((old) => drafted(change(marksOf(old))))}
          onEnd={end}
        />
      </div>
      <div class="wb-inline">
        Brush
        <Segmented label="Brush" options={[1, 3, 5, 9]} value={brush} onChange={setBrush} />
        <Button disabled={!marks.size} onClick={() => save(drafted(new Set()))}>Clear</Button>
      </div>
      <div class="wb-inline">
        {field("candidates", 1, 1)}
        {field("denoise", 0.05, 0.05)}
        {field("seed", 0, 1)}
      </div>
      <div class="wb-repair-go">
        {quote?.possible !== false && (
          <Button
            primary
            disabled={playing || busy || !quote}
            onClick={() => send(repair())}
          >
            Repair
          </Button>
        )}
        <p class="wb-hint" role="status">{playing ? "Pause on a frame." : quote?.cost}</p>
      </div>
    </section>
  );
}

interface CandidatesProps {
  readonly choices: Choices;
  readonly disabled: boolean;
  readonly onChoose: (candidate: number) => void;
}

function Candidates({ choices, disabled, onChoose }: CandidatesProps): JSX.Element {
  const { frame, chosen, candidates } = choices;
  const urls = useMemo(() => candidates.map(({ animation }) => animation.frames[frame]), [choices]);
  const pictures = useFrames({ frames: urls });
  return (
    <div class="wb-candidates" role="group" aria-label={`Candidates for frame ${frame}`}>
      {candidates.map(({ animation, changed, score }, i) => (
        <Button
          key={i}
          label={`Candidate ${i}`}
          pressed={i === chosen}
          disabled={disabled}
          onClick={() => i === chosen || onChoose(i)}
        >
          <Still
            frame={pictures[i]}
            width={animation.width}
            height={animation.height}
            zoom={zoomToFit(animation, CANDIDATE_SIDE)}
          />
          {score.toFixed(2)}, {changed} px
        </Button>
      ))}
    </div>
  );
}
