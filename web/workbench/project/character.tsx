import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type {
  ActionCard,
  CharacterAction,
  CharacterState,
  ROLES,
  Work,
} from "../../../lib/display/workbench/project_protocol.ts";
import { TryIt } from "../../play/try_it.tsx";
import { Button } from "../../shared/controls.tsx";
import { Icon } from "../../shared/icons.tsx";
import { Alert, Opening, Working } from "../banners.tsx";
import { Entry } from "../entry.tsx";
import { Card, zoomFor } from "../gallery.tsx";
import { OptionField } from "../panels/option_field.tsx";
import { rolesIn } from "../roles.ts";
import { GALLERY_HASH, START_HASH } from "../route.ts";
import { request, upload, wordsOf } from "../session/api.ts";
import { useShortcuts } from "../use_shortcuts.ts";
import { useTitle } from "../use_title.ts";
import { FileButton } from "./file_button.tsx";
import style from "./project.css" with { type: "text" };

/** Milliseconds between looks at a batch that is at work. */
const POLL_MS = 150;

/** Resolves to whether the server took it. A refusal shows by itself. */
type Send = (action: CharacterAction) => Promise<boolean>;

type Views = { readonly south?: File; readonly north?: File };

interface Props {
  readonly state: CharacterState;
  readonly send: Send;
}

/** All of a character's actions, and what they share. `at` is its folder. */
export function CharacterPage({ at }: { at: string }): JSX.Element {
  const query = new URLSearchParams({ at });
  const [state, setState] = useState<CharacterState>(),
    [refusal, setRefusal] = useState<string>(),
    [waiting, setWaiting] = useState(0);
  async function load(action?: () => CharacterAction | Promise<CharacterAction>): Promise<boolean> {
    if (action) setRefusal(undefined), setWaiting((n) => n + 1);
    try {
      const next = await request<CharacterState>(`character?${query}`, await action?.());
      setState((old) => old && old.revision > next.revision ? old : next);
      return true;
    } catch (error) {
      setRefusal(wordsOf(error));
      return false;
    } finally {
      if (action) setWaiting((n) => n - 1);
    }
  }
  useEffect(() => void load(), []);
  useTitle(state?.name);
  useEffect(() => {
    if (!state) return;
    const timer = state.job && setTimeout(async () => {
      const work = await request<Work>(`work?${query}`).catch(() => undefined);
      if (work?.revision === state.revision) setState((old) => ({ ...old!, job: work.job }));
      else await load();
    }, POLL_MS);
    return () => clearTimeout(timer);
  }, [state]);
  /** A front or a back view that waits for the other, since a first turn needs both. */
  const [views, setViews] = useState<Views>({});
  function turn({ south, north }: Views): void {
    if (!state!.directions.length && !(south && north)) {
      return setViews(south ? { south } : { north });
    }
    setViews({});
    load(async () => ({
      type: "turn",
      south: south && await upload(south),
      north: north && await upload(north),
    }));
  }
  const send: Send = (action) => load(() => action);
  useShortcuts(new Map([["Ctrl+Z", () => state?.canUndo && send({ type: "undo" })]]));
  if (!state) {
    return (
      <Opening error={refusal}>
        <a href={GALLERY_HASH}>All runs</a>
      </Opening>
    );
  }

  const { name, cards, job, pending, error, notes } = state;
  const give = (role: typeof ROLES[number], label: string): JSX.Element => (
    <FileButton
      onFile={(file) => load(async () => ({ type: "give", role, file: await upload(file) }))}
    >
      {label}
    </FileButton>
  );
  return (
    <main class="wb">
      <style>{style}</style>
      <header class="wb-header">
        <a class="wb-back" href={START_HASH}>
          <Icon name="left" size={7} /> Start
        </a>
        <h1>{name}</h1>
        <span class="wb-saved">{waiting ? "Saving…" : `Saved in ${state.manifest}`}</span>
        {cards.some(({ animation }) => animation) && (
          <TryIt
            character={name}
            load={() => rolesIn({ title: name, runs: cards })}
          />
        )}
        <Button
          icon="undo"
          label="Undo"
          shortcut="Ctrl+Z"
          disabled={!state.canUndo}
          onClick={() => send({ type: "undo" })}
        />
      </header>
      {job && <Working job={job} onCancel={() => send({ type: "cancel" })} />}
      {pending && (
        <div class="wb-banner" role="status">
          <p>{pending}</p>
          <Button primary onClick={() => send({ type: "generate" })}>Make it</Button>
        </div>
      )}
      {(error || notes.length > 0) && (
        <Alert
          text={[error ?? [], ...notes].flat().join("\n")}
          onClose={() => send({ type: "dismiss" })}
        />
      )}
      {refusal && <Alert text={refusal} onClose={() => setRefusal(undefined)} />}
      <div class="wb-character">
        <div class="wb-gallery">
          {[...Map.groupBy(cards, ({ group }) => group)].map(([group, own]) => (
            <section key={group} aria-label={group}>
              {group !== name && <h2>{group}</h2>}
              <div class="wb-cards">
                {own.map((card) => (
                  <div key={card.run} class="wb-action">
                    <Card {...card} zoom={zoomFor(cards)} character={at} />
                    {group === name && own.find(({ action }) => action === card.action) === card &&
                      <ActionTools {...{ state, send, card }} />}
                    {card.hasOwnRig && (
                      <Button onClick={() => send({ type: "share-rig", run: card.run })}>
                        Use its rig for all
                      </Button>
                    )}
                  </div>
                ))}
              </div>
            </section>
          ))}
        </div>
        <aside>
          <h2>Add an action</h2>
          {state.hasSprite && <NewAction {...{ state, send }} />}
          {give("motion", "From a clip, sheet or animation…")}
          <h2>Look</h2>
          <div class="wb-fields">
            {state.controls.map((control) => (
              <OptionField
                key={control.key}
                control={control}
                pending={false}
                onChange={(value) => send({ type: "amend", options: { [control.key]: value } })}
              />
            ))}
          </div>
          {state.hasSprite && (
            <div class="wb-chips">
              {!state.directions.length && (
                <>
                  {give("sprite", "Sprite…")}
                  {give("closed_eyes", "Closed eyes…")}
                  {give("open_mouth", "Open mouth…")}
                </>
              )}
              {(["south", "north"] as const).map((way) => (
                <FileButton
                  key={way}
                  onFile={(file) => turn({ ...views, [way]: file })}
                >
                  {views[way]?.name ?? (way === "south" ? "Front view…" : "Back view…")}
                </FileButton>
              ))}
              {Object.keys(views).length > 0 && (
                <p class="wb-hint">Four directions need the other view too.</p>
              )}
              <p class="wb-hint">To correct the rig, open an action and choose Rig.</p>
            </div>
          )}
          <h2>Skins and held things</h2>
          <div class="wb-chips">
            {(["variants", "held"] as const).flatMap((table) =>
              state[table].map((one) => (
                <Button
                  key={`${table} ${one}`}
                  icon="close"
                  label={`Remove ${one}`}
                  onClick={() => send({ type: "amend", [table]: { [one]: null } })}
                >
                  {one}
                </Button>
              ))
            )}
            {give("skin", "Add a skin…")}
            {give("held", "Add a held thing…")}
          </div>

          <h2>Export</h2>
          <div class="wb-chips">
            {state.targets.map((target) => {
              const on = state.exported.includes(target),
                others = state.exported.filter((one) => one !== target);
              return (
                <Button
                  key={target}
                  pressed={on}
                  onClick={() =>
                    send({ type: "amend", options: { export: on ? others : [...others, target] } })}
                >
                  {target}
                </Button>
              );
            })}
          </div>
          {state.exported.length > 0 && (
            <p class="wb-hint">In {state.exportFolder}, following every change.</p>
          )}
        </aside>
      </div>
    </main>
  );
}

function ActionTools(
  { card: { action, sentence, hasTakes, run }, send }: Props & { card: ActionCard },
): JSX.Element {
  return (
    <div class="wb-action-tools">
      {sentence && (
        <Entry
          multiline
          title={`Sentence of ${action}`}
          value={sentence}
          onCommit={(text) =>
            send({ type: "amend", actions: { [action]: { action: text || null } } })}
        />
      )}
      {hasTakes && (
        <Button
          icon="redo"
          label={`Another take of ${action}`}
          onClick={() => send({ type: "remake", run })}
        />
      )}
      <Button
        icon="bin"
        label={`Remove ${action}`}
        onClick={() => send({ type: "amend", actions: { [action]: null } })}
      />
    </div>
  );
}

function NewAction({ state: { actions, cards, sources }, send }: Props): JSX.Element {
  const hasModel = sources.some(({ id, ready }) => ready && id !== "puppet");
  const fresh = actions.filter(({ name, puppet }) =>
    (puppet || hasModel) && !cards.some(({ action }) => action === name)
  );
  return (
    <Entry
      title="New action"
      placeholder="jump, or a sentence"
      value=""
      suggestions={fresh.map(({ name }) => name)}
      onCommit={(action) => send({ type: "add", action })}
    />
  );
}
