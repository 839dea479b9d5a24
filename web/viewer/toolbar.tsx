import type { ComponentChildren } from "preact";
import { BACKDROPS, FILLS } from "../shared/backdrop.ts";
import { Button, Segmented, Select } from "../shared/controls.tsx";
import { type Command, type Commands, type Controls, keyName } from "./commands.ts";
import { SPEEDS } from "./settings.ts";

interface ToolbarProps {
  readonly controls: Controls;
  readonly commands: Commands;
  readonly zoom: number;
  readonly children: ComponentChildren;
}

function does(command: Command) {
  return { label: command.label, shortcut: keyName(command), onClick: command.run };
}

export function Toolbar({ controls, commands, zoom, children }: ToolbarProps) {
  const { playback, settings, layers, change } = controls;
  const { playing, speed, setSpeed } = playback;
  return (
    <div class="viewer-toolbar">
      <div class="group">
        <Button {...does(commands.back)} icon="back" />
        <Button
          {...does(commands.play)}
          label={playing ? "Pause" : "Play"}
          icon={playing ? "pause" : "play"}
          primary
        />
        <Button {...does(commands.forward)} icon="forward" />
        <Select
          label="Speed"
          options={SPEEDS}
          value={speed}
          onChange={setSpeed}
          show={(one) => `${one * 100}%`}
        />
      </div>
      <div class="group">
        <Button {...does(commands.zoomOut)} icon="minus" disabled={zoom === 1} />
        <Button {...does(commands.fit)}>
          <span class="viewer-zoom mono">{zoom}×</span>
        </Button>
        <Button {...does(commands.zoomIn)} icon="plus" />
      </div>
      <div class="group">
        <Button {...does(commands.grid)} icon="grid" pressed={settings.grid} />
        <Button {...does(commands.onion)} icon="onion" pressed={settings.onion} />
        <Button {...does(commands.pivot)} icon="pivot" pressed={settings.pivot} />
        <Button {...does(commands.boxes)} icon="box" pressed={settings.boxes} />
      </div>
      <div class="group" role="group" aria-label="Backdrop">
        {BACKDROPS.map((backdrop) => (
          <button
            key={backdrop}
            type="button"
            class="viewer-backdrop"
            style={backdrop === "checker" ? {} : { background: FILLS[backdrop] }}
            aria-label={`Backdrop: ${backdrop}`}
            title={`Backdrop: ${backdrop} (${keyName(commands.backdrop)})`}
            aria-pressed={backdrop === settings.backdrop}
            onClick={() => change({ backdrop })}
          />
        ))}
      </div>
      {layers.length > 1 && (
        <div class="group">
          <Segmented
            label="Layer"
            options={layers}
            value={settings.sideBySide ? undefined : settings.layer}
            onChange={(layer) => change({ layer, sideBySide: false })}
          />
          <Button {...does(commands.sideBySide)} icon="split" pressed={settings.sideBySide} />
        </div>
      )}
      {children}
      <span class="viewer-last">
        <Button {...does(commands.help)} icon="help" pressed={settings.help} />
      </span>
    </div>
  );
}

/** The list of shortcuts. */
export function Shortcuts({ commands }: { commands: Commands }) {
  const rows = [
    ...Object.values(commands).map((command) => [keyName(command), command.label]),
    ["Esc", "Clear the highlight"],
    ["Ctrl+wheel", "Zoom at the pointer"],
  ];
  return (
    <dl class="viewer-shortcuts" aria-label="Shortcuts">
      {rows.map(([key, label]) => (
        <div key={key}>
          <dt>
            <kbd>{key}</kbd>
          </dt>
          <dd>{label}</dd>
        </div>
      ))}
    </dl>
  );
}
