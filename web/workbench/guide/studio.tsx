// What the Rig and Pose panels share: a large picture to work on, a playing preview, and controls.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Button } from "../../shared/controls.tsx";
import type { BenchProps } from "../bench.ts";
import style from "./studio.css" with { type: "text" };

const FRAME_MS = 1000 / 16;

/** Frames for which a motion that plays once rests on its end. */
const REST = 8;

interface Props {
  /** What stands above the picture, the picture, and what stands under it. */
  readonly tools: ComponentChildren;
  readonly easel: ComponentChildren;
  readonly under: ComponentChildren;
  readonly frames: readonly string[];
  readonly loop?: boolean;
  readonly children: ComponentChildren;
}

export function Studio({ tools, easel, under, frames, loop = true, children }: Props): JSX.Element {
  return (
    <div class="wb-studio">
      <style>{style}</style>
      <div class="wb-studio-tools">{tools}</div>
      <div class="wb-easel">{easel}</div>
      <div class="wb-studio-under">{under}</div>
      <div class="wb-studio-preview">
        <Preview frames={frames} loop={loop} />
      </div>
      <div class="wb-studio-controls">{children}</div>
    </div>
  );
}

function Preview({ frames, loop }: Pick<Props, "frames" | "loop">): JSX.Element | null {
  const [tick, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick((now) => now + 1), FRAME_MS);
    return () => clearInterval(timer);
  }, []);
  if (!frames.length) return null;
  return (
    <img alt="Preview" src={frames[tick % (frames.length + (loop ? 0 : REST))] ?? frames.at(-1)} />
  );
}

/** A panel before its first preview. A draft that fits the sprite no more can be given up here. */
export function Unready(
  { doing, error, edited, save }: {
    doing: string;
    error?: string;
    edited?: object;
    save: (draft: null) => void;
  },
): JSX.Element {
  return (
    <p class="wb-empty">
      {error ?? doing} {error && edited && <Button onClick={() => save(null)}>Revert</Button>}
    </p>
  );
}

/** Asks for options that need Wan, so that a banner gives the cost. Without a server it says how to get one. */
export function AskWan(
  { bench, options, disabled }: BenchProps & {
    options: Record<string, unknown>;
    disabled?: boolean;
  },
): JSX.Element {
  const { noServer, job } = bench.state;
  if (noServer) return <p class="wb-hint">{noServer}</p>;
  return (
    <Button
      disabled={disabled || !!job}
      onClick={() => bench.setOptions(options)}
    >
      Use with Wan…
    </Button>
  );
}

export function download(name: string, href: string): void {
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

export function downloadJson(stem: string, text: string): void {
  download(`${stem}.json`, `data:application/json,${encodeURIComponent(text)}`);
}
