import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";

interface Props {
  readonly value: string;
  /** Resolves to whether the text was taken. Refused text stays, marked, to be corrected. */
  readonly onCommit: (text: string) => Promise<boolean>;
  readonly id?: string;
  readonly title?: string;
  readonly placeholder?: string;
  readonly multiline?: boolean;
  readonly suggestions?: readonly string[];
  readonly numbers?: { readonly min?: number; readonly max?: number; readonly step: number };
  readonly onFocus?: () => void;
}

type Field = HTMLInputElement | HTMLTextAreaElement;

/**
 * A field that commits on Enter or on leaving it, and goes back on Escape. A new state from the
 * server does not disturb what is being typed.
 */
export function Entry(props: Props): JSX.Element {
  const { value, onCommit, multiline, suggestions = [], numbers, ...attributes } = props;
  const [draft, setDraft] = useState<{ text: string; stage: "typed" | "sent" | "refused" }>();
  const listId = useId();

  async function commit(field: Field): Promise<void> {
    if (draft?.stage === "sent" && draft.text === field.value) return;
    const text = field.value;
    // A number field reports letters as empty, which would unset the value.
    const readable = !field.validity.badInput;
    if (readable && text.trim() === value) return setDraft(undefined);
    setDraft({ text, stage: "sent" });
    const taken = readable && await onCommit(text.trim());
    setDraft((now) => now?.text !== text ? now : taken ? undefined : { text, stage: "refused" });
  }

  const common = {
    ...attributes,
    class: "field",
    value: draft?.text ?? value,
    "aria-invalid": draft?.stage === "refused",
    onInput: (event: { currentTarget: Field }) =>
      setDraft({ text: event.currentTarget.value, stage: "typed" }),
    onChange: (event: { currentTarget: Field }) => commit(event.currentTarget),
    onKeyDown(event: KeyboardEvent & { currentTarget: Field }) {
      if (event.isComposing || event.key !== "Enter" && event.key !== "Escape") return;
      event.preventDefault();
      if (event.key === "Escape") {
        event.currentTarget.value = value;
        setDraft(undefined);
      }
      // Leaving commits, and gives the keys back to the shortcuts.
      event.currentTarget.blur();
    },
  };
  if (multiline) return <textarea rows={2} {...common} />;
  if (numbers) return <input type="number" {...numbers} {...common} />;
  return (
    <>
      <input spellcheck={false} list={suggestions.length ? listId : undefined} {...common} />
      {suggestions.length > 0 && (
        <datalist id={listId}>
          {suggestions.map((text) => <option key={text} value={text} />)}
        </datalist>
      )}
    </>
  );
}
