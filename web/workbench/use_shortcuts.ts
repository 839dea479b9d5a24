import { useEffect, useRef } from "preact/hooks";

/** Fields that keep their keys for typing, and dialogs, which have their own. */
const TYPING = 'dialog, dialog *, textarea, select, input:not([type="checkbox"], [type="color"])';

/** Binds keys, written as "Ctrl+Shift+Z", on the whole page. A Mac's Command counts as Ctrl. */
export function useShortcuts(bindings: ReadonlyMap<string, () => unknown>): void {
  const latest = useRef(bindings);
  latest.current = bindings;
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const chord = chordOf(event), run = latest.current.get(chord);
      // A handle names the keys that it takes itself.
      if (
        !run || (event.target as Element).matches(`${TYPING}, [data-keys~="${CSS.escape(chord)}"]`)
      ) return;
      event.preventDefault();
      event.stopPropagation();
      run();
    }
    // Capturing comes before the viewer, which would also step on Shift and an arrow.
    addEventListener("keydown", onKeyDown, true);
    return () => removeEventListener("keydown", onKeyDown, true);
  }, []);
}

function chordOf({ key = "", ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const name = key.length === 1 ? key.toUpperCase() : key.replace("Arrow", "");
  const parts = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift", name];
  return parts.filter(Boolean).join("+");
}
