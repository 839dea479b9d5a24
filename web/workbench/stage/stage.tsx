import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../../shared/controls.tsx";
import type { Playback } from "../../shared/playback.ts";
import { Viewer } from "../../viewer/viewer.tsx";
import type { BenchProps } from "../bench.ts";
import { CommandButton } from "../command_button.tsx";
import { COMMANDS } from "../commands.ts";
import { useResource } from "../session/use_answer.ts";
import { useShortcuts } from "../use_shortcuts.ts";
import { type Tool, TOOLS } from "./tools.ts";
import { useGesture } from "./use_gesture.ts";

interface Props extends BenchProps {
  readonly playback: Playback;
  readonly onMarked: (frames: readonly number[]) => void;
}

/** The viewer, with the tools that work on its frame. */
export function Stage({ bench, playback, onMarked }: Props): JSX.Element {
  const { animation, state } = bench;
  const [chosen, setTool] = useState<Tool>(TOOLS.look);
  const tool: Tool = bench.gone ? TOOLS.look : chosen;
  const { onPointer, overlay, boxes } = useGesture(bench, tool);
  const layers = useResource("layers", bench.run, state.takesId).value ?? undefined;
  // The viewer's palette is where the ink is chosen, so it has the unused locked colours too.
  const data = { ...animation, palette: state.inks, boxes };

  function choose(next: Tool): void {
    setTool(next);
    if (next !== TOOLS.look) bench.goTo(bench.frame);
  }

  function onColor(color: string): boolean {
    bench.setInk(color);
    return tool !== TOOLS.look;
  }

  const tools: Tool[] = Object.values(TOOLS);
  useShortcuts(new Map(tools.map((one) => [one.key, () => choose(one)])));

  return (
    <section class="wb-stage">
      <div class="wb-tools" role="toolbar" aria-label="Tools">
        {tools.map((one) => (
          <Button
            key={one.key}
            icon={one.icon}
            label={one.label}
            shortcut={one.key}
            pressed={one === tool}
            disabled={bench.gone}
            onClick={() => choose(one)}
          />
        ))}
        <CommandButton bench={bench} command={COMMANDS.flip} />
      </div>
      <div class="wb-tool-bar">
        {tool.Bar && <tool.Bar bench={bench} />}
        <span class="wb-hint" title={tool.hint}>{tool.hint}</span>
      </div>
      <div class="wb-viewer">
        <Viewer
          data={data}
          layers={layers}
          playback={playback}
          onPointer={onPointer}
          overlay={overlay}
          shows={tool.shows}
          color={tool === TOOLS.look ? undefined : bench.ink}
          onColor={onColor}
          onMarked={onMarked}
          globalKeys
        />
      </div>
    </section>
  );
}
