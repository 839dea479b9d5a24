import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { count } from "../../../lib/base/phrases.ts";
import type { Choices, Quote, RepairRequest } from "../../../lib/display/workbench/repair.ts";
import { Button, Segmented } from "../../shared/controls.tsx";
import { useFrames } from "../../shared/frames.ts";
import { Still, zoomToFit } from "../../shared/player.tsx";
import { Alert } from "../banners.tsx";
import type { BenchProps } from "../bench.ts";
import { postRepair, wordsOf } from "../session/api.ts";
import { useResource } from "../session/use_resource.ts";
import { type Marks, MaskPad, maskUrl } from "./mask_pad.tsx";
import style from "./repair.css" with { type: "text" };

/** The largest side of a candidate, in CSS pixels: two fit in a row. */
const CANDIDATE_SIDE = 112;
/** The cost is asked for once a stroke has rested this long. */
const QUOTE_DELAY_MS = 250;
const NO_MARKS: Marks = new Set();

/** Paint a mask on the current frame, have Krea redraw it, and pick a candidate. */
export function RepairPanel({ bench }: BenchProps): JSX.Element {
  const { run, frame, animation, state, playing } = bench, { width, height } = animation;
  const frames = useFrames(animation);
  const [marks, setMarks] = useState(NO_MARKS);
  const [brush, setBrush] = useState(3);
  const [settings, setSettings] = useState({ candidates: 4, denoise: 0.6, seed: 1 });
  const [quote, setQuote] = useState<Quote>();
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  const version = String(state.revision);
  const choices = useResource("repair", run, version).value;
  const request = (): RepairRequest => (
    { frame, ...settings, mask: marks.size ? maskUrl(marks, animation) : undefined }
  );

  useEffect(() => bench.goTo(frame), []);
  useEffect(() => setMarks(NO_MARKS), [width, height]);
  useEffect(() => {
    if (playing) return;
    let wanted = true;
    const ask = (): Promise<unknown> =>
      postRepair(run, { ...request(), quote: true })
        .catch((failure) => ({ cost: wordsOf(failure), possible: false }))
        .then((answer) => wanted && setQuote(answer!));
    const timer = setTimeout(ask, QUOTE_DELAY_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [frame, playing, marks, settings, version]);

  async function send(asked: RepairRequest): Promise<void> {
    setError(undefined);
    await postRepair(run, asked).catch((failure) => setError(wordsOf(failure)));
  }

  async function start(): Promise<void> {
    setBusy(true);
    await send(request());
    setBusy(false);
  }

  const field = (key: keyof typeof settings, min: number, step: number): JSX.Element => (
    <label class="wb-hint">
      {key}
      <input
        type="number"
        min={min}
        step={step}
        value={settings[key]}
        onChange={({ currentTarget }) => setSettings({ ...settings, [key]: +currentTarget.value })}
      />
    </label>
  );
  return (
    <section class="wb-repair">
      <style>{style}</style>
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
        <MaskPad {...{ width, height, marks, brush }} frame={frames[frame]} onChange={setMarks} />
      </div>
      <div class="wb-inline">
        Brush
        <Segmented label="Brush" options={[1, 3, 5, 9]} value={brush} onChange={setBrush} />
        <Button disabled={!marks.size} onClick={() => setMarks(NO_MARKS)}>Clear</Button>
      </div>
      <div class="wb-inline">
        {field("candidates", 1, 1)}
        {field("denoise", 0.05, 0.05)}
        {field("seed", 0, 1)}
      </div>
      <div class="wb-repair-go">
        {busy ? <Button onClick={() => send({ cancel: true })}>Cancel</Button> : (
          <Button
            primary
            disabled={playing || !quote?.possible}
            onClick={start}
          >
            Repair
          </Button>
        )}
        <p class="wb-hint" role="status">
          {busy ? "Krea is drawing…" : playing ? "Pause on a frame." : quote?.cost}
        </p>
      </div>
      {error && <Alert text={error} onClose={() => setError(undefined)} />}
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
