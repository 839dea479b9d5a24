import type { JSX } from "preact";
import type { Control } from "../../../lib/display/workbench/protocol.ts";
import { Entry } from "../entry.tsx";
import { Icon } from "../../shared/icons.tsx";

/** Labels that are not just the key with spaces. */
const LABELS: Readonly<Record<string, string>> = {
  action: "Sentence",
  extra_colors: "Extra colours",
  fps: "FPS",
};

const SENTENCES = ["action", "description"];

interface Props {
  readonly control: Control;
  /** Whether its value waits for Generate. */
  readonly pending: boolean;
  /** `null` unsets it. Resolves to whether the server took the value. */
  readonly onChange: (value: string | number | boolean | null) => Promise<boolean>;
}

/** One option, with the input that its kind calls for. */
export function OptionField(props: Props): JSX.Element {
  const { key, help, costly } = props.control;
  const label = LABELS[key] ?? key[0].toUpperCase() + key.slice(1).replaceAll("_", " ");
  return (
    <div class="wb-field" data-wide={SENTENCES.includes(key)} data-pending={props.pending}>
      <span class="wb-field-name" title={help}>
        <label for={`option-${key}`}>{label}</label>
        {costly && (
          <span class="wb-costly" title="Changing this is likely to cost a server job">
            <Icon name="bolt" size={7} />
          </span>
        )}
      </span>
      <OptionInput {...props} />
    </div>
  );
}

function OptionInput({ control, onChange }: Props): JSX.Element {
  const { key, kind, value, fallback, choices = [], min, max, help } = control;
  const id = `option-${key}`;
  if (kind === "switch") {
    return (
      <input
        id={id}
        type="checkbox"
        title={help}
        checked={String(value ?? fallback) === "true"}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
    );
  }
  if (kind === "choice") {
    return (
      <select
        class="field"
        id={id}
        title={help}
        value={String(value ?? "")}
        onChange={(event) => onChange(event.currentTarget.value || null)}
      >
        <option value="">{fallback ? `default: ${fallback}` : "default"}</option>
        {choices.map((choice) => <option key={choice} value={choice}>{choice}</option>)}
      </select>
    );
  }
  const numeric = kind !== "text";
  return (
    <Entry
      id={id}
      title={fallback ? `${help} (default: ${fallback})` : help}
      value={String(value ?? "")}
      placeholder={fallback}
      multiline={SENTENCES.includes(key)}
      suggestions={choices}
      numbers={numeric ? { min, max, step: kind === "whole" ? 1 : 0.01 } : undefined}
      onCommit={(text) => onChange(text === "" ? null : numeric ? Number(text) : text)}
    />
  );
}
