import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Point } from "../../lib/image/bitmap.ts";
import { Button, Select } from "../shared/controls.tsx";
import { OverlaySwitches, type Switched } from "../shared/overlays.tsx";
import { Field } from "./field.tsx";
import css from "./play.css" with { type: "text" };
import { type Role, Walker } from "./walker.ts";

/** By `KeyboardEvent.code`, so that WASD lie together on every keyboard. */
const MOVES = {
  left: ["ArrowLeft", "KeyA"],
  right: ["ArrowRight", "KeyD"],
  up: ["ArrowUp", "KeyW"],
  down: ["ArrowDown", "KeyS"],
};

interface Props {
  readonly character: string;
  /** The animations of this character, and of the others that it can be switched for. */
  readonly load: () => readonly Role[] | Promise<readonly Role[]>;
}

/** A button that opens a field to walk a character around on. */
export function TryIt({ character, load }: Props) {
  const [roles, setRoles] = useState<readonly Role[]>();
  return (
    <>
      <Button icon="play" onClick={async () => setRoles(await load())}>Try it</Button>
      {roles && <Playground roles={roles} first={character} onClose={() => setRoles(undefined)} />}
    </>
  );
}

function Playground(
  { roles, first, onClose }: { roles: readonly Role[]; first: string; onClose: () => void },
) {
  const dialog = useRef<HTMLDialogElement>(null);
  const walker = useMemo(() => new Walker(roles, first), [roles]);
  const held = useRef(new Set<string>()).current;
  const [marks, setMarks] = useState(false);
  const [switched, setSwitched] = useState<Switched>({});
  const [status, setStatus] = useState("");
  const characters = [...new Set(roles.map(({ character }) => character))];
  const takeKeys = () => dialog.current!.focus();
  useLayoutEffect(() => {
    dialog.current!.showModal();
    takeKeys();
  }, []);

  function push(): Point {
    const on = (way: keyof typeof MOVES) => Number(MOVES[way].some((code) => held.has(code)));
    return { x: on("right") - on("left"), y: on("down") - on("up") };
  }

  function onKeyDown(event: KeyboardEvent) {
    // The page behind has shortcuts of its own.
    event.stopPropagation();
    const { code, key, repeat, ctrlKey, metaKey, altKey } = event;
    if (ctrlKey || metaKey || altKey) return;
    const digit = code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
    const action = digit && walker.actions[(Number(digit) + 9) % 10];
    if (Object.values(MOVES).flat().includes(code)) held.add(code);
    else if (repeat) return;
    else if (action) walker.play(action);
    else if (key.toLowerCase() === "b") setMarks(!marks);
    else if (key.toLowerCase() === "v") {
      walker.become(characters[(characters.indexOf(walker.character) + 1) % characters.length]);
    } else return;
    event.preventDefault();
  }

  return (
    <dialog
      ref={dialog}
      class="play"
      aria-label="Try it"
      tabIndex={-1}
      onClose={onClose}
      onKeyDown={onKeyDown}
      onKeyUp={({ code }) => held.delete(code)}
      onFocusOut={() => held.clear()}
    >
      <style>{css}</style>
      <div class="play-bar">
        {characters.length > 1 && (
          <Select
            label="Character or variant (V)"
            options={characters}
            value={walker.character}
            onChange={(character) => {
              walker.become(character);
              takeKeys();
            }}
          />
        )}
        {walker.actions.map((name, i) => (
          <Button
            key={name}
            pressed={name === walker.action}
            onClick={() => walker.play(name)}
          >
            {i < 10 && <span class="mono faint">{(i + 1) % 10}</span>} {name}
          </Button>
        ))}
        <OverlaySwitches
          all={roles.flatMap(({ character, data }) =>
            character === walker.character && data.overlays || []
          )}
          switched={switched}
          onChange={setSwitched}
        />
        <span class="play-last group">
          {!walker.hasDirections && (
            <Button
              pressed={walker.drawnFacingLeft}
              onClick={() => walker.drawnFacingLeft = !walker.drawnFacingLeft}
            >
              Drawn facing left
            </Button>
          )}
          <Button
            label="Pivot and boxes"
            shortcut="B"
            icon="box"
            pressed={marks}
            onClick={() => setMarks(!marks)}
          />
          <Button
            label="Close"
            shortcut="Esc"
            icon="close"
            onClick={() => dialog.current!.close()}
          />
        </span>
      </div>
      <Field
        walker={walker}
        push={push}
        marks={marks}
        switched={switched}
        onTick={() => setStatus(statusOf(walker))}
      />
      <div class="play-bar">
        <span class="play-status mono">{status}</span>
        <span class="play-last faint">
          Arrows or WASD move · digits act · {characters.length > 1 && "V switches · "}B shows boxes
        </span>
      </div>
    </dialog>
  );
}

function statusOf({ pose: { role, frame, flipped, offset } }: Walker): string {
  return [
    [role.character, role.name].filter(Boolean).join("/"),
    `frame ${frame}`,
    flipped && "flipped",
    role.data.offsets && `offset ${offset.x},${offset.y}`,
    ...role.data.events.filter((event) => event.frame === frame).map(({ name }) => name),
  ].filter(Boolean).join(" · ");
}
