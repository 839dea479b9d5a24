import type { ComponentChildren } from "preact";
import type { ViewerData } from "../../lib/display/viewer/data.ts";
import { Icon, type IconName } from "./icons.tsx";

export interface ButtonProps {
  /** Its accessible name and tooltip. A button that has only an icon needs one. */
  readonly label?: string;
  readonly icon?: IconName;
  /** The key that does the same, for the tooltip. */
  readonly shortcut?: string;
  /** Makes it a toggle. */
  readonly pressed?: boolean;
  readonly primary?: boolean;
  readonly disabled?: boolean;
  readonly onClick: () => void;
  readonly children?: ComponentChildren;
}

export function Button(props: ButtonProps) {
  const { label, icon, shortcut, pressed, primary, disabled, onClick, children } = props;
  return (
    <button
      type="button"
      class={classes("button", primary && "primary", children === undefined && "icon-only")}
      aria-label={label}
      aria-pressed={pressed}
      title={label && shortcut ? `${label} (${shortcut})` : label}
      disabled={disabled}
      onClick={() => onClick()}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export interface ChoiceProps<T> {
  readonly label: string;
  readonly options: readonly T[];
  readonly value: T;
  readonly onChange: (value: T) => void;
  /** The words for an option, if not the option itself. */
  readonly show?: (value: T) => string;
}

/** One of a few, as a row of buttons. */
export function Segmented<T>({ label, options, value, onChange, show = String }: ChoiceProps<T>) {
  return (
    <div class="group" role="group" aria-label={label}>
      {options.map((option, i) => (
        <Button
          key={i}
          pressed={option === value}
          onClick={() => onChange(option)}
        >
          {show(option)}
        </Button>
      ))}
    </div>
  );
}

/** One of several, as a menu. */
export function Select<T>({ label, options, value, onChange, show = String }: ChoiceProps<T>) {
  return (
    <select
      class="field"
      aria-label={label}
      title={label}
      value={options.indexOf(value)}
      onChange={(event) => onChange(options[event.currentTarget.selectedIndex])}
    >
      {options.map((option, i) => <option key={i} value={i}>{show(option)}</option>)}
    </select>
  );
}

/** A verdict and its score, in its own colour and with its own sign. */
export function VerdictBadge({ verdict, score }: Pick<ViewerData, "verdict" | "score">) {
  return (
    <span class={`verdict ${verdict}`}>
      <Icon name={verdict} />
      {verdict} <span class="mono faint">{score.toFixed(2)}</span>
    </span>
  );
}

/** The class names that apply, as one attribute. */
export function classes(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(" ");
}
