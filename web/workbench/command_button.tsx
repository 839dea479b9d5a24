import type { JSX } from "preact";
import type { BenchProps } from "./bench.ts";
import type { Command } from "./commands.ts";
import { Button } from "../shared/controls.tsx";

export function CommandButton({ bench, command }: BenchProps & { command: Command }): JSX.Element {
  return (
    <Button
      icon={command.icon}
      label={command.label}
      shortcut={command.keys[0]}
      disabled={bench.gone || command.enabled?.(bench) === false}
      onClick={() => command.run(bench)}
    />
  );
}
