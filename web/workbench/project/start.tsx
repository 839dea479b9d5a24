import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Kind } from "../../../lib/apps/understand.ts";
import type {
  Creation,
  CreationQuote,
  Finding,
  MotionSource,
  Offer,
} from "../../../lib/display/workbench/project_protocol.ts";
import { Button } from "../../shared/controls.tsx";
import { Icon } from "../../shared/icons.tsx";
import { Alert, Opening } from "../banners.tsx";
import { GALLERY_HASH, hashOf, routeInHash, START_HASH } from "../route.ts";
import { request, upload, wordsOf } from "../session/api.ts";
import { useAnswer, useResource } from "../session/use_answer.ts";
import { FileButton } from "./file_button.tsx";
import style from "./project.css" with { type: "text" };

const KINDS = {
  sprite: "A sprite to animate",
  clip: "A video clip",
  sheet: "An image model's sheet",
  animation: "A finished animation",
};
const USUAL_ACTIONS = ["idle", "walk"];
/** Milliseconds that typing must rest before the server is asked about the form. */
const SETTLE_MS = 120;

/** The form as far as the user has filled it in. */
interface Form extends Partial<Omit<Creation, "go">> {
  readonly sentence?: string;
}

/** The form lies in the address, so that a reload or Back loses nothing. */
function formInHash(): Form {
  try {
    return JSON.parse(routeInHash().start || "{}");
  } catch {
    return {};
  }
}

/** A file comes in, and leaves as a character. */
export function StartPage(): JSX.Element {
  const start = useResource("start");
  const [form, setForm] = useState(formInHash),
    [error, setError] = useState<string>(),
    [busy, setBusy] = useState(false);
  useEffect(
    () =>
      history.replaceState(
        null,
        "",
        form.file ? `#${new URLSearchParams({ start: JSON.stringify(form) })}` : START_HASH,
      ),
    [form],
  );
  const { file, kind, view, description } = form;
  const inspection = { file, kind, view, description };
  const finding = useAnswer(
    file ? () => request<Finding>("inspect", inspection) : undefined,
    inspection,
    SETTLE_MS,
  );
  const found = finding.error ? undefined : finding.value;
  if (!start.value) return <Opening error={start.error} />;
  const { title, characters, sources } = start.value;

  async function attempt(work: () => Promise<unknown>): Promise<void> {
    setBusy(true);
    setError(undefined);
    await work().catch((failure) => setError(wordsOf(failure)));
    setBusy(false);
  }
  const take = (given: File) =>
    attempt(async () =>
      setForm({ file: await upload(given), name: given.name.replace(/\.\w+$/, "") })
    );
  const go = (creation: Creation) =>
    attempt(async () =>
      location.hash = hashOf({
        character: (await request<CreationQuote>("create", { ...creation, go: true })).at,
      })
    );
  const set = (more: Form): void => setForm((old) => ({ ...old, ...more }));

  return (
    <main
      class="wb"
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault();
        if (event.dataTransfer!.files[0]) take(event.dataTransfer!.files[0]);
      }}
    >
      <style>{style}</style>
      <header class="wb-header">
        <h1>New character</h1>
        <span class="wb-saved">in {title}</span>
        <a href={GALLERY_HASH}>All runs</a>
      </header>
      {error && <Alert text={error} onClose={() => setError(undefined)} />}
      <div class="wb-start">
        {characters.length > 0 && (
          <nav class="wb-chips" aria-label="Characters">
            <h2>Characters</h2>
            {characters.map(({ name, at }) => (
              <a key={at} class="button" href={hashOf({ character: at })}>{name}</a>
            ))}
          </nav>
        )}
        <FileButton large onFile={take}>
          <b>{file ?? "Drop a sprite, a clip, a sheet or an Aseprite file"}</b>
          <span class="faint">{file ? "Drop or choose another" : "or click to choose one"}</span>
        </FileButton>
        {file && (
          <label class="wb-row">
            It is
            <select
              class="field"
              value={kind ?? found?.kind ?? ""}
              onChange={({ currentTarget }) =>
                set({ kind: currentTarget.value as Kind, actions: undefined })}
            >
              {Object.entries(KINDS).map(([id, words]) => (
                <option key={id} value={id}>{words}</option>
              ))}
            </select>
            {finding.isStale && <span class="faint" role="status">Reading…</span>}
          </label>
        )}
        {file && finding.error && <Alert text={finding.error} />}
        {file && found && (
          <Details
            {...{ form, found, set, go }}
            offer={start.value}
            busy={busy || finding.isStale}
          />
        )}
        {!file && <Sources sources={sources} />}
      </div>
    </main>
  );
}

interface DetailsProps {
  readonly form: Form;
  readonly found: Finding;
  readonly offer: Offer;
  readonly busy: boolean;
  set(more: Form): void;
  go(creation: Creation): void;
}

function Details({ form, found, offer, busy, set, go }: DetailsProps): JSX.Element {
  const { kind } = found,
    isSprite = kind === "sprite",
    { sentence = "", name = "", description } = form;
  const motion = form.motion ??
    (offer.sources.some(({ id, ready }) => id === "wan" && ready) ? "wan" : "puppet");
  const named = offer.actions.filter(({ puppet }) => puppet || motion !== "puppet");
  const chosen = (form.actions ?? (isSprite ? USUAL_ACTIONS : found.actions)).filter((one) =>
    !isSprite || named.some(({ name }) => name === one)
  );
  const actions = [...chosen, ...isSprite ? [sentence] : []].map((one) => one.trim()).filter(
    Boolean,
  );
  const creation = {
    file: form.file!,
    kind,
    name,
    actions,
    ...isSprite && { motion, description, view: form.view ?? found.view },
  };
  const quote = useAnswer(
    actions.length && name.trim() ? () => request<CreationQuote>("create", creation) : undefined,
    creation,
    SETTLE_MS,
  );
  const field = (
    label: string,
    value: string,
    onInput: (text: string) => void,
    placeholder?: string,
  ): JSX.Element => (
    <label class="wb-row">
      {label}
      <input
        class="field"
        value={value}
        placeholder={placeholder}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
      />
    </label>
  );
  return (
    <>
      <section class="wb-found" aria-label="What was understood">
        <div data-kind={kind}>
          {found.pictures.map((src, i) => (
            <img key={i} src={src} alt={isSprite && i ? "Its parts" : ""} />
          ))}
        </div>
        <ul>{found.facts.map((fact) => <li key={fact}>{fact}</li>)}</ul>
      </section>
      {field("Name", name, (name) => set({ name }))}
      {isSprite
        ? (
          <>
            <label class="wb-row">
              Drawn in
              <select
                class="field"
                value={creation.view}
                onChange={({ currentTarget }) => set({ view: currentTarget.value })}
              >
                {offer.views.map((view) => <option key={view}>{view}</option>)}
              </select>
            </label>
            {field("It shows", description ?? "", (description) =>
              set({ description }), "a knight with a sword")}
            <Sources
              sources={offer.sources}
              chosen={motion}
              onChoose={(motion) =>
                set({ motion })}
            />
            <div class="wb-chips" role="group" aria-label="Actions">
              <h2>Actions</h2>
              {named.map(({ name }) => (
                <Button
                  key={name}
                  pressed={chosen.includes(name)}
                  onClick={() =>
                    set({
                      actions: chosen.includes(name)
                        ? chosen.filter((one) => one !== name)
                        : [...chosen, name],
                    })}
                >
                  {name}
                </Button>
              ))}
            </div>
            {field("Or a sentence", sentence, (sentence) =>
              set({ sentence }), "runs fast")}
          </>
        )
        : field(kind === "sheet" ? "Action, or one a row" : "Actions", chosen.join(","), (text) =>
          set({ actions: text.split(",") }), "walk,run")}
      <footer class="wb-go">
        <Button
          primary
          disabled={busy || quote.isStale || !quote.value || !!quote.error}
          onClick={() =>
            go(creation)}
        >
          Make it
        </Button>
        <p role={quote.error ? "alert" : "status"}>
          {quote.error ?? quote.value?.cost ??
            (quote.isStale ? "" : "Give it a name and an action.")}
        </p>
      </footer>
    </>
  );
}

/** The sources of motion. Those that are not at hand say how to get them. */
function Sources(
  { sources, chosen, onChoose }: Pick<Offer, "sources"> & {
    chosen?: string;
    onChoose?: (id: MotionSource["id"]) => void;
  },
): JSX.Element {
  return (
    <section class="wb-sources">
      <h2>Motion</h2>
      {sources.map(({ id, label, ready, hint }) => (
        <label key={id} data-ready={ready}>
          {onChoose && ready
            ? (
              <input
                type="radio"
                name="motion"
                checked={id === chosen}
                onChange={() => onChoose(id)}
              />
            )
            : <Icon name={ready ? "good" : "minus"} />}
          <span>
            <b>{label}</b> <span class="faint">{hint}</span>
          </span>
        </label>
      ))}
    </section>
  );
}
