import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Drafts } from "../../../lib/display/workbench/drafts.ts";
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
import { Button, Segmented } from "../../shared/controls.tsx";
import type { BenchProps } from "../bench.ts";
import { Entry } from "../entry.tsx";
import { download, downloadJson, Studio, Unready } from "../guide/studio.tsx";
import { post } from "../session/api.ts";
import { usePreview } from "../session/use_answer.ts";
import { useDraft } from "../session/use_draft.ts";
import { RigPad } from "./pad.tsx";
import style from "./rig.css" with { type: "text" };

const TOOLS = ["Points", "Paint", "Joints"] as const;
const BRUSHES = [1, 2, 4, 8];

const HINTS = {
  Points: "Drag a few points, and the parts follow.",
  Paint: "Choose a part below, and paint its pixels.",
  Joints: "Drag the point that each part turns about.",
};

const wordsFor = (part: PartName): string => part.replaceAll("_", " ");

/** Points and joints to drag and parts to paint, with the puppet as their preview, until they are used. */
export function RigPanel({ bench }: BenchProps): JSX.Element {
  const { value: edited, stroke, end, save } = useDraft(bench, "rig");
  const [part, setPart] = useState<PartName>("right_arm"), [brush, setBrush] = useState(2);
  const [tool, setTool] = useState<typeof TOOLS[number]>("Paint"), paints = tool === "Paint";
  const [action, setAction] = useState<string>(), [over, setOver] = useState<PartName>();
  const { value: draft, error, isStale } = usePreview(
    () => post("rig", bench.run, { ...edited, action }),
    [
      bench.state.clipId,
      edited,
      action,
    ],
  );
  if (!draft) return <Unready doing="Finding the parts…" {...{ error, edited, save }} />;
  // The parts that moved points give are known only from the answer.
  const fileOf = (edit: Drafts["rig"]): RigFile => !edit?.points && edit?.parts || draft.file;
  const file = fileOf(edited);
  const amend = (change: (file: RigFile) => RigFile): void =>
    stroke((old) => {
      const parts = change(fileOf(old));
      return JSON.stringify(parts) === JSON.stringify(fileOf(old)) ? undefined : { parts };
    });

  const tools = (
    <>
      <style>{style}</style>
      <Segmented label="Tool" options={TOOLS} value={tool} onChange={setTool} />
      {paints && (
        <Segmented
          label="Brush"
          options={BRUSHES}
          value={brush}
          onChange={setBrush}
          show={(side) => `${side} px`}
        />
      )}
      <span class="wb-hint">{HINTS[tool]}</span>
    </>
  );
  const easel = (
    <>
      <RigPad
        sprite={draft.sprite}
        rows={file.rows}
        joints={tool === "Points"
          ? { ...draft.points, ...edited?.points }
          : { ...draft.joints, ...file.joints }}
        kind={tool === "Points" ? "Point" : "Joint"}
        brush={paints ? brush : undefined}
        onEnd={end}
        onOver={setOver}
        onPaint={(pixels) => amend((old) => painted(old, pixels, part))}
        onJoint={(name, [x, y]) =>
          tool === "Points"
            ? stroke((old) => ({ ...old, points: { ...old?.points, [name]: [x, y] } }))
            : amend((old) => ({ ...old, joints: { ...old.joints, [name]: [x, y] } }))}
      />
      {over && <output class="wb-rig-over">{wordsFor(over)}</output>}
    </>
  );
  const under = (
    <div class="wb-rig-parts" role="group" aria-label="Part to paint">
      {PART_NAMES.map((name) => (
        <button
          key={name}
          type="button"
          aria-pressed={paints && name === part}
          data-present={name in draft.joints}
          style={{ "--part": PARTS[name].color }}
          onClick={() => {
            setPart(name);
            setTool("Paint");
          }}
        >
          {wordsFor(name)}
        </button>
      ))}
    </div>
  );
  return (
    <Studio {...{ tools, easel, under }} frames={draft.frames}>
      <div class="wb-studio-row">
        <label for="rig-action">Preview</label>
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
      <div class="wb-studio-row">
        <label for="rig-plan">Body plan</label>
        <select
          class="field"
          id="rig-plan"
          value={file.plan ?? ""}
          onChange={({ currentTarget }) => {
            save({ parts: { ...file, plan: currentTarget.value as Plan || undefined } });
            currentTarget.blur();
          }}
        >
          <option value="">{file.plan ? "by its parts" : `${draft.plan} (auto)`}</option>
          {PLANS.map((plan) => <option key={plan}>{plan}</option>)}
        </select>
      </div>
      {(error ?? draft.refusal) && <p role="alert">{error ?? draft.refusal}</p>}
      <div class="wb-studio-row">
        <Button
          primary
          disabled={!edited || isStale}
          onClick={() => bench.setOptions({ parts: draft.file, rig: draft.keys ?? null })}
        >
          Use rig
        </Button>
        {edited || !draft.isGiven
          ? <Button disabled={!edited} onClick={() => save(null)}>Revert</Button>
          : <Button onClick={() => bench.setOptions({ parts: "none" })}>Find anew</Button>}
      </div>
      <div class="wb-studio-row">
        <Button
          disabled={isStale}
          onClick={() => downloadJson("rig", draft.text)}
        >
          Save as file
        </Button>
        <Button disabled={isStale} onClick={() => download("parts.png", draft.mask)}>
          Save mask
        </Button>
      </div>
      {draft.doubts.map((doubt) => <p key={doubt} class="wb-hint">{doubt}</p>)}
    </Studio>
  );
}

/** A rig with some pixels painted as a part. Pixels outside the sprite stay empty. */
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
