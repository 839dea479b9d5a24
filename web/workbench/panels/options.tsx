import type { JSX } from "preact";
import type { Control } from "../../../lib/display/workbench/protocol.ts";
import type { BenchProps } from "../bench.ts";
import { OptionField } from "./option_field.tsx";

/** The options that people turn most, in the order that they show. */
const USEFUL = ["action", "seed", "denoise", "palette", "extra_colors", "size", "frames", "fps"];

const STEP_TITLES: Readonly<Record<string, string>> = {
  sprite: "Sprite",
  start: "Start image",
  video: "Motion",
  pick: "Picking frames",
  redraw: "Redraw",
  raster: "Pixels",
  dress: "Skin and points",
  gameplay: "Gameplay",
};

/** The run's options: the useful ones, then the rest folded away by step. */
export function OptionsPanel({ bench }: BenchProps): JSX.Element {
  const { controls, pending } = bench.state;
  const useful = USEFUL.flatMap((key) => controls.filter((control) => control.key === key));
  const steps = Map.groupBy(controls.filter(({ key }) => !USEFUL.includes(key)), (c) => c.step);
  const field = (control: Control) => (
    <OptionField
      key={control.key}
      control={control}
      pending={pending?.options.includes(control.key) ?? false}
      onChange={(value) => bench.setOptions({ [control.key]: value })}
    />
  );
  return (
    <>
      <div class="wb-fields">{useful.map(field)}</div>
      {[...steps].map(([step, members]) => (
        <details key={step} class="wb-fold">
          <summary>{STEP_TITLES[step] ?? step}</summary>
          <div class="wb-fields">{members.map(field)}</div>
        </details>
      ))}
    </>
  );
}
