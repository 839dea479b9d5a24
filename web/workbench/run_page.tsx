import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { RunState } from "../../lib/display/workbench/protocol.ts";
import { usePlayback } from "../shared/playback.ts";
import { Alert, JobBanner, Opening } from "./banners.tsx";
import type { Bench } from "./bench.ts";
import { type Command, COMMANDS } from "./commands.ts";
import { GalleryLink, Header } from "./header.tsx";
import { TabList, Tabs, useTabs } from "./panels/tabs.tsx";
import type { Route } from "./route.ts";
import { GONE } from "./session/api.ts";
import { type Connection, type Snapshot, useConnection } from "./session/connection.ts";
import { rearranged, redrafted } from "./session/foresee.ts";
import { Stage } from "./stage/stage.tsx";
import { useInk } from "./stage/use_ink.ts";
import { useShortcuts } from "./use_shortcuts.ts";
import { useTitle } from "./use_title.ts";

/** The workbench of one run. */
export function RunPage({ run, label, inGallery }: Route & { inGallery: boolean }): JSX.Element {
  const [{ state, ...rest }, connection] = useConnection(run);
  if (state) {
    const name = label ?? state.name;
    return (
      <Workbench
        {...rest}
        name={name}
        state={state}
        connection={connection}
        inGallery={inGallery}
      />
    );
  }
  return <Opening error={rest.gone ? GONE : rest.refusal}>{inGallery && <GalleryLink />}</Opening>;
}

interface Props extends Snapshot {
  readonly name: string;
  readonly state: RunState;
  readonly connection: Connection;
  readonly inGallery: boolean;
}

function Workbench(
  { name, state, waiting, refusal, gone, undone, connection, inGallery }: Props,
): JSX.Element {
  const animation = useMemo(
    () =>
      waiting.flatMap((action) => action.type === "edit" ? [action.edit] : [])
        .reduce(rearranged, state.animation),
    [state, waiting],
  );
  const playback = usePlayback(animation);
  const [ink, setInk] = useInk(state);
  const drafts = useMemo(() => waiting.reduce(redrafted, state.drafts), [state, waiting]);
  const tabsOf = useTabs(connection.run, state, undone), main = tabsOf("main");
  const [toolSettings, setToolSettings] = useState({
    paintsAll: false,
    point: "hand",
    tracks: true,
  });
  const [marked, setMarked] = useState<readonly number[]>([]);
  const bench: Bench = {
    run: connection.run,
    // Undo must reach a stroke that is still on its way.
    state: {
      ...state,
      canUndo: state.canUndo || waiting.some(({ type }) => type === "draft" || type === "edit"),
    },
    animation,
    drafts,
    frame: playback.frame,
    playing: playback.playing,
    marked,
    goTo: playback.seek,
    ink,
    setInk,
    toolSettings,
    setToolSettings: (changes) => setToolSettings((old) => ({ ...old, ...changes })),
    gone,
    send: (action) => connection.send(action),
    edit: (edit) => connection.send({ type: "edit", edit }),
    setOptions: (options) => connection.send({ type: "options", options }),
  };

  const { Body: Studio } = main.open, { undo, redo, save } = COMMANDS;
  // No key changes frames that are out of sight.
  const commands: Command[] = gone ? [] : Studio ? [undo, redo, save] : Object.values(COMMANDS);
  useShortcuts(
    new Map(
      commands.flatMap(({ keys, enabled, run }) =>
        keys.map((key) => [key, () => enabled?.(bench) !== false && run(bench)])
      ),
    ),
  );
  useTitle(name);

  return (
    <main class="wb">
      <Header bench={bench} name={name} inGallery={inGallery} busy={waiting.length > 0} />
      <div class="wb-banners">
        {gone ? <Alert text={GONE} /> : <JobBanner bench={bench} />}
        {state.error && (
          <Alert
            text={state.error}
            onClose={() => bench.send({ type: "dismiss" })}
          />
        )}
        {refusal && <Alert text={refusal} onClose={() => connection.dismissRefusal()} />}
      </div>
      {main.panels.length > 1 && (
        <nav class="wb-tabs wb-main-tabs">
          <TabList bench={bench} {...main} />
        </nav>
      )}
      {Studio
        ? (
          <div class="wb-studio-place" role="tabpanel" aria-label={main.open.title} inert={gone}>
            <Studio bench={bench} />
          </div>
        )
        : (
          <div class="wb-body">
            <Stage bench={bench} playback={playback} onMarked={setMarked} />
            <Tabs bench={bench} {...tabsOf("dock")} />
            <Tabs bench={bench} {...tabsOf("side")} />
          </div>
        )}
    </main>
  );
}
