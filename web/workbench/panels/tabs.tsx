import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { RunState } from "../../../lib/display/workbench/protocol.ts";
import type { BenchProps } from "../bench.ts";
import type { Snapshot } from "../session/connection.ts";
import { type Panel, PANELS, type Place } from "./table.ts";

/** The panels of one place, and the open one. */
interface TabSet {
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

/** The title of the open panel in each place. */
type Titles = Partial<Record<Place, string | null>>;

/** By run, so that they outlast a visit to the gallery. */
const opened = new Map<string, Titles>();

/** The tabs of each place. A reload keeps the main one. Those of the `undone` drafts open. */
export function useTabs(
  run: string,
  state: RunState,
  undone: Snapshot["undone"],
): (place: Place) => TabSet {
  const key = `tab main ${run}`, all = PANELS.filter(({ applies }) => applies?.(state) ?? true);
  const [titles, setTitles] = useState<Titles>(() =>
    opened.get(run) ?? { main: storage()?.getItem(key) }
  );

  function onOpen({ place, title }: Panel): void {
    // The side and the dock show only with the first main panel.
    const next = { ...titles, main: PANELS[0].title, [place]: title };
    storage()?.setItem(key, next.main);
    opened.set(run, next);
    setTitles(next);
  }

  useEffect(() => {
    const panel = all.find(({ draft }) => draft && undone?.includes(draft));
    if (panel) onOpen(panel);
  }, [undone]);

  return (place) => {
    const panels = all.filter((panel) => panel.place === place);
    return {
      panels,
      open: panels.find(({ title }) => title === titles[place]) ?? panels[0],
      onOpen,
    };
  };
}

export function TabList({ bench, panels, open, onOpen }: BenchProps & TabSet): JSX.Element {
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
            {panel.draft && !panel.keepsDraft && bench.drafts[panel.draft] && (
              <span class="wb-badge" title="Saved, but not used in the animation yet">draft</span>
            )}
          </button>
        );
      })}
    </div>
  );
}

/** The side or the dock: its tabs, and the open panel. */
export function Tabs({ bench, ...tabs }: BenchProps & TabSet): JSX.Element {
  const { title, place, Body, Tools } = tabs.open;
  return (
    <section class={`wb-${place}`}>
      <div class="wb-tabs">
        <TabList bench={bench} {...tabs} />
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
