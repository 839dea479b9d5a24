import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { RunState } from "../../../lib/display/workbench/protocol.ts";
import type { BenchProps } from "../bench.ts";
import { type Panel, PANELS, type Place } from "./table.ts";

interface Choice {
  readonly panels: readonly Panel[];
  readonly open: Panel;
  readonly onOpen: (panel: Panel) => void;
}

/** A frame in another site's page may be refused storage. Tabs then open as they do at first. */
function storage(): Storage | undefined {
  try {
    return globalThis.sessionStorage;
  } catch {
    return undefined;
  }
}

/** The open tabs of the side and the dock, which outlast a visit to another main panel. */
const opened = new Map<string, string>();

/** The panels of one place, and the open one. A reload keeps the main one. */
export function useTab(run: string, state: RunState, place: Place): Choice {
  const panels = PANELS.filter((panel) =>
    panel.place === place && (panel.applies?.(state) ?? true)
  );
  const key = `tab ${place} ${run}`,
    [title, setTitle] = useState(() => opened.get(key) ?? storage()?.getItem(key));
  return {
    panels,
    open: panels.find((panel) => panel.title === title) ?? panels[0],
    onOpen({ title }) {
      opened.set(key, title);
      if (place === "main") storage()?.setItem(key, title);
      setTitle(title);
    },
  };
}

export function TabList({ bench, panels, open, onOpen }: BenchProps & Choice): JSX.Element {
  return (
    <div role="tablist">
      {panels.map((panel) => {
        const badge = panel.badge?.(bench.state) ?? 0;
        return (
          <button
            key={panel.title}
            type="button"
            role="tab"
            aria-selected={panel === open}
            onClick={() => onOpen(panel)}
          >
            {panel.title}
            {badge > 0 && <span class="wb-badge">{badge}</span>}
            {panel.draft && bench.drafts[panel.draft] && (
              <span class="wb-badge" title="Saved, but not used in the animation yet">draft</span>
            )}
          </button>
        );
      })}
    </div>
  );
}

/** The panels of one place, of which one is open. */
export function Tabs({ bench, place }: BenchProps & { place: Place }): JSX.Element {
  const choice = useTab(bench.run, bench.state, place), { title, Body, Tools } = choice.open;
  return (
    <section class={`wb-${place}`}>
      <div class="wb-tabs">
        <TabList bench={bench} {...choice} />
        {Tools && (
          <fieldset class="wb-tab-tools" disabled={bench.gone}>
            <Tools bench={bench} />
          </fieldset>
        )}
      </div>
      <div class="wb-panel" role="tabpanel" aria-label={title}>
        <fieldset disabled={bench.gone}>{Body && <Body bench={bench} />}</fieldset>
      </div>
    </section>
  );
}
