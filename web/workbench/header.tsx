import { Fragment, type JSX } from "preact";
import { useState } from "preact/hooks";
import { TryIt } from "../play/try_it.tsx";
import { Button } from "../shared/controls.tsx";
import { Icon } from "../shared/icons.tsx";
import type { BenchProps } from "./bench.ts";
import { CommandButton } from "./command_button.tsx";
import { COMMANDS } from "./commands.ts";
import { characterOf, rolesAround } from "./roles.ts";
import { GALLERY_HASH, hashOf, routeInHash } from "./route.ts";
import { TOOLS } from "./stage/tools.ts";

interface Props extends BenchProps {
  readonly name: string;
  readonly inGallery: boolean;
  /** Whether actions are on their way to the server. */
  readonly busy: boolean;
}

export function Header({ bench, name, inGallery, busy }: Props): JSX.Element {
  const { saved, notes, failed } = bench.state;
  const [open, setOpen] = useState<"notes" | "keys">();
  const toggle = (next: typeof open) => setOpen(next === open ? undefined : next);
  const isSaved = saved && !busy && !failed && !bench.gone;
  const unsaved = bench.gone ? "Not connected" : failed && !busy ? "Not saved" : "Saving…";
  return (
    <header class="wb-header">
      {inGallery && <GalleryLink />}
      <h1 title={name}>{name}</h1>
      <span class="wb-saved" data-saved={isSaved}>
        {isSaved && <Icon name="good" size={7} />}
        {isSaved ? "Saved" : unsaved}
      </span>
      {notes.length > 0 && (
        <Button pressed={open === "notes"} onClick={() => toggle("notes")}>
          Notes <span class="wb-badge">{notes.length}</span>
        </Button>
      )}
      <TryIt character={characterOf(bench.run)} load={() => rolesAround(bench, name)} />
      <span class="wb-keys-button">
        <Button pressed={open === "keys"} onClick={() => toggle("keys")}>Keys</Button>
      </span>
      {open === "notes" && notes.length > 0 && (
        <ul class="wb-notes">{notes.map((note) => <li key={note}>{note}</li>)}</ul>
      )}
      {open === "keys" && <Keys />}
      <span class="group">
        <CommandButton bench={bench} command={COMMANDS.undo} />
        <CommandButton bench={bench} command={COMMANDS.redo} />
      </span>
      <Button
        label={COMMANDS.save.label}
        shortcut={COMMANDS.save.keys[0]}
        disabled={bench.gone}
        onClick={() => COMMANDS.save.run(bench)}
      >
        Save take
      </Button>
    </header>
  );
}

export function GalleryLink(): JSX.Element {
  const { character } = routeInHash();
  return (
    <a class="wb-back" href={character ? hashOf({ character }) : GALLERY_HASH}>
      <Icon name="left" size={7} /> {character ? "Character" : "Gallery"}
    </a>
  );
}

function Keys(): JSX.Element {
  const rows = [
    ...Object.values(TOOLS).map(({ key, label }) => [key, label]),
    ...Object.values(COMMANDS).map(({ keys, label }) => [keys[0], label]),
    ["?", "The viewer's keys"],
  ];
  return (
    <dl class="wb-notes wb-keys">
      {rows.map(([key, label]) => (
        <Fragment key={key}>
          <dt>{key}</dt>
          <dd>{label}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
