import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { FrameBoxes } from "../../../lib/image/reel.ts";
import { Button } from "../../shared/controls.tsx";
import { Icon } from "../../shared/icons.tsx";
import type { BenchProps } from "../bench.ts";
import { CommandButton } from "../command_button.tsx";
import { COMMANDS } from "../commands.ts";

export function InkBar({ bench: { ink } }: BenchProps): JSX.Element {
  return (
    <span class="wb-inline mono">
      <span class="wb-ink" style={{ background: ink }} />
      {ink}
    </span>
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
