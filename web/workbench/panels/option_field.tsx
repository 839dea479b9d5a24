import type { JSX } from "preact";
import { labelOf } from "../../../lib/base/options/label.ts";
import type { Control } from "../../../lib/display/workbench/protocol.ts";
import { Icon } from "../../shared/icons.tsx";
import { Entry } from "../entry.tsx";

/** Characters that a field has room for. */
const LONGEST_DEFAULT = 18;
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
  const label = labelOf(key);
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

/** A default that is a rule in many words would be cut off in its field. The tooltip has it whole. */
function inShort(fallback: string): string {
  return fallback.length > LONGEST_DEFAULT ? "auto" : fallback;
}

function OptionInput({ control, onChange }: Props): JSX.Element {
  const { key, kind, value, fallback, choices = [], min, max, help } = control;
  const id = `option-${key}`, title = fallback ? `${help} (default: ${fallback})` : help;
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
        title={title}
        value={String(value ?? "")}
        onChange={(event) => onChange(event.currentTarget.value || null)}
      >
        <option value="">{fallback ? `default: ${inShort(fallback)}` : "default"}</option>
        {choices.map((choice) => <option key={choice} value={choice}>{choice}</option>)}
      </select>
    );
  }
  const numeric = kind !== "text";
  return (
    <Entry
      id={id}
      title={title}
      value={String(value ?? "")}
      placeholder={fallback && inShort(fallback)}
      multiline={SENTENCES.includes(key)}
      suggestions={choices}
      numbers={numeric ? { min, max, step: kind === "whole" ? 1 : 0.01 } : undefined}
      onCommit={(text) => onChange(text === "" ? null : numeric ? Number(text) : text)}
    />
  );
}
