import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { RigDraft } from "../../../lib/display/workbench/protocol.ts";
import type { Point } from "../../../lib/image/bitmap.ts";
import type { RigFile } from "../../../lib/puppet/parts/format.ts";
import {
  PART_NAMES,
  type PartName,
  PARTS,
  type Plan,
  PLANS,
  UNSAID,
} from "../../../lib/puppet/parts/names.ts";
import { Button } from "../../shared/controls.tsx";
import type { BenchProps } from "../bench.ts";
import { Entry } from "../entry.tsx";
import { postRig, type RigEdit, wordsOf } from "../session/api.ts";
import { RigPad } from "./pad.tsx";
import style from "./rig.css" with { type: "text" };

const FRAME_MS = 1000 / 16;
/** A stroke asks for the puppet once it has rested this many milliseconds. */
const SETTLE_MS = 80;
const TOOLS = ["Points", "Paint", "Joints"] as const;
const BRUSHES = [1, 2, 4, 8];

/** Each run's edited rig after every stroke. They outlast the panel, which closes with its tab. */
const histories = new Map<string, readonly RigEdit[]>();

/** Points and joints to drag and parts to paint, with the puppet as their preview, until they are used. */
export function RigPanel({ bench }: BenchProps): JSX.Element {
  const [history, setHistory] = useState(histories.get(bench.run) ?? []), edited = history.at(-1);
  const [part, setPart] = useState<PartName>("right_arm"), [brush, setBrush] = useState(2);
  const [tool, setTool] = useState<typeof TOOLS[number]>("Paint"), paints = tool === "Paint";
  const [action, setAction] = useState<string>();
  const [answer, setAnswer] = useState<{ draft: RigDraft; to?: RigEdit }>();
  const [error, setError] = useState<string>();
  useEffect(() => {
    histories.set(bench.run, history);
    let wanted = true;
    const timer = setTimeout(() =>
      postRig(bench.run, edited, action).then((draft) => {
        if (!wanted) return;
        setAnswer({ draft, to: edited });
        setError(undefined);
      }, (refusal) => wanted && setError(wordsOf(refusal))), SETTLE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [bench.run, bench.state.clipId, edited, action]);

  if (!answer) return <p class="wb-empty">{error ?? "Finding the parts…"}</p>;
  const { draft } = answer, isBehind = answer.to !== edited || !!error;
  // The parts that moved points give are known only from the answer.
  const file = !edited?.points && edited?.parts || draft.file;
  const begin = (): void =>
    setHistory((all) => [...all, tool === "Points" ? { ...all.at(-1) } : { parts: file }]);
  const revise = (change: (edit: RigEdit) => RigEdit): void =>
    setHistory((all) => [...all.slice(0, -1), change(all.at(-1)!)]);
  const amend = (change: (file: RigFile) => RigFile): void =>
    revise(({ parts }) => ({ parts: change(parts!) }));

  async function use(): Promise<void> {
    const options = { parts: draft.file, rig: draft.keys ?? null };
    if (await bench.send({ type: "options", options })) setHistory([]);
  }

  return (
    <div class="wb-guide">
      <style>{style}</style>
      <div class="wb-guide-row">
        {TOOLS.map((name) => (
          <Button
            key={name}
            pressed={tool === name}
            onClick={() => setTool(name)}
          >
            {name}
          </Button>
        ))}
        <select
          class="field"
          aria-label="Brush"
          disabled={!paints}
          value={brush}
          onChange={(event) => setBrush(Number(event.currentTarget.value))}
        >
          {BRUSHES.map((side) => <option key={side} value={side}>{side} px</option>)}
        </select>
      </div>
      <div class="wb-rig-views">
        <RigPad
          sprite={draft.sprite}
          rows={file.rows}
          joints={tool === "Points"
            ? { ...draft.points, ...edited?.points }
            : { ...draft.joints, ...file.joints }}
          kind={tool === "Points" ? "Point" : "Joint"}
          brush={paints ? brush : undefined}
          onBegin={begin}
          onPaint={(pixels) => amend((old) => painted(old, pixels, part))}
          onJoint={(name, to) =>
            tool === "Points"
              ? revise((old) => ({ ...old, points: { ...old.points, [name]: to } }))
              : amend((old) => ({ ...old, joints: { ...old.joints, [name]: to } }))}
        />
      </div>
      <div class="wb-rig-tools">
        <div class="wb-rig-parts">
          <output>{part.replaceAll("_", " ")}</output>
          {PART_NAMES.map((name) => (
            <button
              key={name}
              type="button"
              title={name}
              aria-label={name}
              aria-pressed={paints && name === part}
              data-present={name in draft.joints}
              style={{ background: PARTS[name].color }}
              onClick={() => {
                setPart(name);
                setTool("Paint");
              }}
            />
          ))}
        </div>
        <Preview frames={draft.frames} />
      </div>
      <div class="wb-guide-row">
        <select
          class="field"
          aria-label="Body plan"
          value={file.plan ?? ""}
          onChange={({ currentTarget: { value } }) =>
            setHistory([...history, { parts: { ...file, plan: value as Plan || undefined } }])}
        >
          <option value="">{file.plan ? "by its parts" : `${draft.plan} (auto)`}</option>
          {PLANS.map((plan) => <option key={plan}>{plan}</option>)}
        </select>
        <Entry
          id="rig-action"
          title="The action to preview. The run keeps its own."
          value={action ?? draft.action}
          onCommit={(text) => {
            setAction(text.trim() || undefined);
            return Promise.resolve(true);
          }}
        />
      </div>
      {(error ?? draft.refusal) && <p role="alert">{error ?? draft.refusal}</p>}
      <div class="wb-guide-row">
        <Button primary disabled={!edited || isBehind} onClick={use}>Use rig</Button>
        <Button disabled={!edited} onClick={() => setHistory(history.slice(0, -1))}>Back</Button>
        {edited || !draft.isGiven
          ? <Button disabled={!edited} onClick={() => setHistory([])}>Revert</Button>
          : (
            <Button onClick={() => bench.send({ type: "options", options: { parts: "none" } })}>
              Find anew
            </Button>
          )}
      </div>
      <div class="wb-guide-row">
        <Button
          disabled={isBehind}
          onClick={() =>
            download("rig.json", `data:application/json,${encodeURIComponent(draft.text)}`)}
        >
          Save as file
        </Button>
        <Button disabled={isBehind} onClick={() => download("parts.png", draft.mask)}>
          Save mask
        </Button>
      </div>
      {draft.doubts.map((doubt) => <p key={doubt} class="wb-rig-doubt">{doubt}</p>)}
    </div>
  );
}

/** A rig with those of some pixels that the sprite has given to a part. */
function painted(file: RigFile, pixels: readonly Point[], part: PartName): RigFile {
  const cells = file.rows.map((row) => [...row]);
  for (const { x, y } of pixels) {
    if ((cells[y]?.[x] ?? UNSAID) !== UNSAID) cells[y][x] = PARTS[part].letter;
  }
  const rows = cells.map((row) => row.join(""));
  // A part that is painted out takes its joint with it.
  const joints = Object.entries(file.joints)
    .filter(([name]) => rows.some((row) => row.includes(PARTS[name as PartName].letter)));
  return { ...file, rows, joints: Object.fromEntries(joints) };
}

function Preview({ frames }: Pick<RigDraft, "frames">): JSX.Element | null {
  const [tick, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick((now) => now + 1), FRAME_MS);
    return () => clearInterval(timer);
  }, []);
  return frames.length
    ? <img class="wb-rig-preview" alt="Preview" src={frames[tick % frames.length]} />
    : null;
}

function download(name: string, href: string): void {
  Object.assign(document.createElement("a"), { href, download: name }).click();
}
