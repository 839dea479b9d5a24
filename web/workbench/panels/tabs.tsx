import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { BenchProps } from "../bench.ts";
import { PANELS, type Place } from "./table.ts";

/** The panels of one place, of which one is open. */
export function Tabs({ bench, place }: BenchProps & { place: Place }): JSX.Element {
  const panels = PANELS.filter((panel) =>
    panel.place === place && (panel.applies?.(bench.state) ?? true)
  );
  const [open, setOpen] = useState(panels[0]);
  const { title, Body, Tools } = open;
  return (
    <section class={`wb-${place}`}>
      <div class="wb-tabs">
        <div role="tablist">
          {panels.map((panel) => {
            const badge = panel.badge?.(bench.state) ?? 0;
            return (
              <button
                key={panel.title}
                type="button"
                role="tab"
                aria-selected={panel === open}
                onClick={() => setOpen(panel)}
              >
                {panel.title}
                {badge > 0 && <span class="wb-badge">{badge}</span>}
              </button>
            );
          })}
        </div>
        {Tools && (
          <fieldset class="wb-tab-tools" disabled={bench.gone}>
            <Tools bench={bench} />
          </fieldset>
        )}
      </div>
      <div class="wb-panel" role="tabpanel" aria-label={title}>
        <fieldset disabled={bench.gone}>
          <Body bench={bench} />
        </fieldset>
      </div>
    </section>
  );
}
