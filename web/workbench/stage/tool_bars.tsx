import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { FrameBoxes } from "../../../lib/image/reel.ts";
import { Button, Select } from "../../shared/controls.tsx";
import { Icon } from "../../shared/icons.tsx";
import type { Bench, BenchProps } from "../bench.ts";
import { CommandButton } from "../command_button.tsx";
import { COMMANDS } from "../commands.ts";
import { Entry } from "../entry.tsx";

export function InkBar({ bench: { ink } }: BenchProps): JSX.Element {
  return (
    <span class="wb-inline mono">
      <span class="wb-ink" style={{ background: ink }} />
      {ink}
    </span>
  );
}

function AllFrames(
  { bench, setting }: BenchProps & { setting: "paintsAll" | "tracks" },
): JSX.Element {
  return (
    <label class="wb-inline">
      <input
        type="checkbox"
        checked={bench.toolSettings[setting]}
        onChange={(event) => bench.setToolSettings({ [setting]: event.currentTarget.checked })}
      />
      All frames
    </label>
  );
}

export function PencilBar({ bench }: BenchProps): JSX.Element {
  return (
    <>
      <InkBar bench={bench} />
      <AllFrames bench={bench} setting="paintsAll" />
    </>
  );
}

export function EraserBar({ bench }: BenchProps): JSX.Element {
  return <AllFrames bench={bench} setting="paintsAll" />;
}

/** Puts the chosen point at X,Y or X,Y,ANGLE on a frame, and tracks it from there if that is on. */
export function setPoint(bench: Bench, frame: number, at: number[]): Promise<boolean> {
  const { point, tracks } = bench.toolSettings;
  bench.goTo(frame);
  return bench.edit({
    [tracks ? "track" : "points"]: { [frame]: { [point.trim() || "hand"]: at } },
  });
}

export function PointBar({ bench }: BenchProps): JSX.Element {
  const { animation: { points = [] }, frame, toolSettings: { point } } = bench;
  const name = point.trim() || "hand", at = points[frame]?.[name];
  const known = [...new Set([...points.flatMap(Object.keys), name])];
  return (
    <>
      {known.length > 1 && (
        <Select
          label="Known points"
          options={known}
          value={name}
          onChange={(point) => bench.setToolSettings({ point })}
        />
      )}
      <input
        class="field wb-point"
        aria-label="Name of the point"
        title="Name of the point"
        placeholder="hand"
        value={point}
        onInput={(event) => bench.setToolSettings({ point: event.currentTarget.value })}
      />
      <AllFrames bench={bench} setting="tracks" />
      {at && (
        <label class="wb-inline wb-angle">
          <Entry
            title="Angle of the point, clockwise"
            value={String(at.angle)}
            numbers={{ min: -360, step: 1 }}
            onFocus={() => bench.goTo(frame)}
            onCommit={(text) => setPoint(bench, frame, [at.x, at.y, Number(text)])}
          />
          °
        </label>
      )}
    </>
  );
}

/** Changes the chosen ink, in every frame, to any colour. */
export function RecolorBar({ bench }: BenchProps): JSX.Element {
  const { ink, state } = bench;
  const [choice, setChoice] = useState({ from: ink, to: ink });
  const to = choice.from === ink ? choice.to : ink;

  async function apply(): Promise<void> {
    if (await bench.edit({ recolor: { [ink]: to } })) bench.setInk(to);
  }

  return (
    <>
      <span class="wb-ink" title={ink} style={{ background: ink }} />
      <Icon name="right" size={7} />
      <input
        type="color"
        class="wb-ink"
        aria-label="New colour"
        list="inks"
        value={to}
        onInput={(event) => setChoice({ from: ink, to: event.currentTarget.value })}
      />
      <datalist id="inks">{state.inks.map((one) => <option key={one} value={one} />)}</datalist>
      <Button disabled={to === ink} onClick={apply}>Apply</Button>
    </>
  );
}

export function ShiftBar({ bench }: BenchProps): JSX.Element {
  const { shiftLeft, shiftUp, shiftDown, shiftRight } = COMMANDS;
  return (
    <span class="group">
      {[shiftLeft, shiftUp, shiftDown, shiftRight].map((command) => (
        <CommandButton key={command.label} bench={bench} command={command} />
      ))}
    </span>
  );
}

export function BoxBar({ bench, kind }: BenchProps & { kind: keyof FrameBoxes }): JSX.Element {
  const { animation: { boxes }, frame } = bench;
  const box = boxes[frame][kind];
  const everywhere = box &&
    boxes.map((_, i) => [i, { [kind]: [box.x, box.y, box.width, box.height] }]);
  return (
    <>
      <span class="wb-inline mono">
        {box ? `${box.x},${box.y} ${box.width}×${box.height}` : "none"}
      </span>
      <Button onClick={() => bench.edit({ box: { [frame]: { [kind]: "auto" } } })}>Measure</Button>
      <Button disabled={!box} onClick={() => bench.edit({ box: Object.fromEntries(everywhere!) })}>
        All frames
      </Button>
    </>
  );
}

export function PivotBar({ bench: { animation, frame } }: BenchProps): JSX.Element {
  const { x, y } = animation.pivots[frame];
  return <span class="wb-inline mono">pivot {x},{y}</span>;
}
