import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../../shared/controls.tsx";
import type { BenchProps } from "../bench.ts";

/** The export targets, each with a button until the run's folder has it. */
export function ExportPanel({ bench }: BenchProps): JSX.Element {
  const { targets, exported } = bench.state;
  const [writing, setWriting] = useState<string>();

  async function write(target: string): Promise<void> {
    setWriting(target);
    await bench.send({ type: "export", to: [...exported, target] });
    setWriting(undefined);
  }

  return (
    <section>
      <p class="wb-hint">Exports go into the run's folder, and then follow every change.</p>
      <ul class="wb-targets">
        {targets.map((target) => (
          <li key={target}>
            {target}
            {exported.includes(target) ? <span class="wb-done">Exported</span> : (
              <Button
                label={`Export to ${target}`}
                disabled={writing !== undefined}
                onClick={() => write(target)}
              >
                {writing === target ? "Writing…" : "Export"}
              </Button>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}
