import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { range } from "../../../lib/base/numbers.ts";
import type { Key, Keyframes, View } from "../../../lib/puppet/keyframes/format.ts";
import {
  keyframesText,
  LONGEST,
  type Stance,
  stanceAt,
  withKey,
  withLength,
} from "../../../lib/puppet/keyframes/timeline.ts";
import { Button } from "../../shared/controls.tsx";
import type { BenchProps } from "../bench.ts";
import { Entry } from "../entry.tsx";
import { post } from "../session/api.ts";
import { usePreview } from "../session/use_answer.ts";
import { useDraft } from "../session/use_draft.ts";
import { Figure } from "./figure.tsx";
import { AskWan, downloadJson, Studio, Unready } from "./studio.tsx";

const EASES = ["linear", "in", "out", "in-out", "step"] as const;

/** Keyframes to drag, with the puppet as their preview. The frames change only when they are used. */
export function GuidePanel({ bench }: BenchProps): JSX.Element {
  const { value: edited, stroke, end, save } = useDraft(bench, "guide");
  const { value: draft, error, isStale } = usePreview(
    () => post("guide", bench.run, { guide: edited }),
    [
      bench.state.clipId,
      edited,
    ],
  );
  const [chosen, setFrame] = useState(0), [showsNames, setShowsNames] = useState(true);
  if (!draft) return <Unready doing="Finding the joints…" {...{ error, edited, save }} />;
  const motion = edited ?? draft.motion, frame = Math.min(chosen, motion.length - 1);
  // Until the preview of a new start arrives, its view may be one that the motion lacks.
  const view = motion.views[draft.view] ? draft.view : Object.keys(motion.views)[0] as View;
  const keys = motion.views[view]!, key = keys.find(({ at }) => at === frame);
  const stance = stanceAt(keys, motion, frame);
  const withKeys = (next: Key[]): Keyframes => ({
    ...motion,
    views: { ...motion.views, [view]: next },
  });
  const amend = (more: Partial<Key>): Promise<boolean> =>
    save(withKeys(keys.map((one) => one === key ? { ...one, ...more } : one)));

  function posed(next: Stance, was: Stance["angles"] = {}): Keyframes {
    // A joint or a root that only one key named would stay so on every frame.
    const first = Object.entries(was).filter(([joint]) =>
      !keys.some(({ angles = {} }) => joint in angles)
    );
    const isPlaced = keys.some(({ root }) => root);
    const others = keys.map((one): Key => ({
      ...one,
      ...!isPlaced && { root: [0, 0] },
      ...!one.drawn && { angles: { ...Object.fromEntries(first), ...one.angles } },
    }));
    const turnsArm = Object.keys(was).some((joint) => /shoulder|elbow/.test(joint));
    return { ...withKeys(withKey(others, frame, next)), ...turnsArm && { carrying: undefined } };
  }

  const isUnusable = !!error || !edited && isStale;
  const tools = (
    <>
      <Button pressed={showsNames} onClick={() => setShowsNames(!showsNames)}>Names</Button>
      <span class="wb-hint">
        Choose a frame below, and drag a joint to set a key there.
        {draft.unseen.length > 0 && " Only Wan moves a dashed limb, until it is painted in Rig."}
      </span>
    </>
  );
  const under = (
    <>
      <div class="wb-guide-frames">
        {range(0, motion.length).map((at) => (
          <button
            key={at}
            type="button"
            aria-label={`Guide frame ${at}`}
            aria-pressed={at === frame}
            data-key={keys.some((one) => one.at === at)}
            onClick={() => setFrame(at)}
          >
            {at}
          </button>
        ))}
      </div>
      {key
        ? (
          <Button
            disabled={keys.length < 2}
            onClick={() => save(withKeys(keys.filter((one) => one !== key)))}
          >
            Remove key
          </Button>
        )
        : <Button onClick={() => save(posed(stance))}>Add key</Button>}
      {key && (
        <>
          <label>
            To next key
            <select
              class="field"
              value={key.ease ?? "linear"}
              onChange={({ currentTarget }) => {
                amend({ ease: currentTarget.value as Key["ease"] });
                currentTarget.blur();
              }}
            >
              {EASES.map((ease) => <option key={ease}>{ease}</option>)}
            </select>
          </label>
          <label>
            Event
            <Entry
              key={frame}
              value={key.event ?? ""}
              placeholder="none"
              onCommit={(text) => amend({ event: text || undefined })}
            />
          </label>
        </>
      )}
    </>
  );
  const easel = (
    <Figure
      {...{ draft, frame, stance, showsNames }}
      onChange={(next, was) => stroke(() => posed(next, was))}
      onEnd={end}
    />
  );
  return (
    <Studio {...{ tools, easel, under }} frames={draft.frames} loop={motion.loop}>
      <div class="wb-studio-row">
        <label for="guide-length">Length</label>
        <Entry
          id="guide-length"
          title="Frames in the guide, at 16 a second. The keys spread over them."
          value={String(motion.length)}
          numbers={{ min: 2, max: LONGEST, step: 1 }}
          onCommit={async (text) =>
            Number.isInteger(+text) && +text >= 2 &&
            await save(withLength(motion, Math.min(+text, LONGEST)))}
        />
        <label>
          <input
            type="checkbox"
            checked={motion.loop}
            onChange={() => save({ ...motion, loop: !motion.loop })}
          />
          Loop
        </label>
        <label title="The puppet draws no frames between the keys">
          <input
            type="checkbox"
            checked={!!motion.stepped}
            onChange={() => save({ ...motion, stepped: !motion.stepped || undefined })}
          />
          Keys only
        </label>
      </div>
      {error && <p role="alert">{error}</p>}
      <Button
        primary
        disabled={isUnusable}
        onClick={() => bench.setOptions({ guide: motion, motion: "puppet" })}
      >
        Use puppet
      </Button>
      <AskWan bench={bench} disabled={isUnusable} options={{ guide: motion, motion: "wan" }} />
      <div class="wb-studio-row">
        <Button onClick={() => save(draft.blank)}>Start blank</Button>
        <Button disabled={!edited} onClick={() => save(null)}>Revert</Button>
        <Button
          disabled={isUnusable}
          onClick={() => downloadJson(motion.name ?? "guide", keyframesText(motion))}
        >
          Save as file
        </Button>
      </div>
    </Studio>
  );
}
