/// <reference lib="dom" />
import { useEffect, useRef, useState } from "preact/hooks";

/** What playing needs to know of an animation. */
export interface Timing {
  readonly durations: readonly number[];
  readonly loop: boolean;
}

/** Where an animation is, and the ways to move it. */
export interface Playback {
  readonly frame: number;
  readonly playing: boolean;
  /** 1 is the true speed. */
  readonly speed: number;
  setPlaying(playing: boolean): void;
  setSpeed(speed: number): void;
  /** Pauses on a frame. */
  seek(frame: number): void;
  /** Pauses so many frames on, or back, round the ends. */
  step(by: number): void;
}

/** A single action rests this long on its last frame before it plays again. */
const REST_MS = 600;

/** The frame that shows so many milliseconds after the start. */
export function frameAt(timing: Timing, time: number): number {
  let left = time % startOf(timing, timing.durations.length);
  for (let frame = 0; frame < timing.durations.length; frame++) {
    left -= shownFor(timing, frame);
    if (left < 0) return frame;
  }
  return 0;
}

function shownFor({ durations, loop }: Timing, frame: number): number {
  return durations[frame] + (!loop && frame === durations.length - 1 ? REST_MS : 0);
}

function startOf(timing: Timing, frame: number): number {
  return timing.durations.slice(0, frame).reduce((total, _, i) => total + shownFor(timing, i), 0);
}

/** Whether the reader has asked their system for pages that hold still. */
export function prefersStill(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** Plays an animation. While `awake` is false it rests, and uses no processor time. */
export function usePlayback(timing: Timing, awake = true): Playback {
  const [position, setPosition] = useState(0);
  const [playing, setPlaying] = useState(() => !prefersStill());
  const [speed, setSpeed] = useState(1);
  const count = timing.durations.length;
  const frame = Math.max(0, Math.min(position, count - 1));
  const latest = useRef(frame);
  latest.current = frame;

  useEffect(() => {
    if (!playing || !awake || count < 2) return;
    const began = performance.now();
    const offset = startOf(timing, latest.current);
    return everyFrame(() => {
      if (running.current) {
        setPosition(frameAt(timing, offset + (performance.now() - began) * speed));
      }
    });
  }, [playing, awake, speed, timing.loop, timing.durations.join()]);

  // Effects end after the next paint, by when one more tick would have moved a paused frame.
  const running = useRef(playing);
  running.current = playing;
  const play = (on: boolean) => {
    running.current = on;
    setPlaying(on);
  };
  const seek = (to: number) => {
    play(false);
    latest.current = to;
    setPosition(to);
  };
  const step = (by: number) => seek(((latest.current + by) % count + count) % count);
  return { frame, playing, speed, setPlaying: play, setSpeed, seek, step };
}

/** Calls `tick` before every repaint, until the function that it returns is called. */
export function everyFrame(tick: () => void): () => void {
  let request = requestAnimationFrame(function next() {
    request = requestAnimationFrame(next);
    tick();
  });
  return () => cancelAnimationFrame(request);
}
