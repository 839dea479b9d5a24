import kling from "../../../../workflows/hosted_kling.json" with { type: "json" };
import luma from "../../../../workflows/hosted_luma.json" with { type: "json" };
import seedance from "../../../../workflows/hosted_seedance.json" with { type: "json" };
import type { Graph } from "../../../comfy/server.ts";

/** What a partner node is asked for. */
export interface Order {
  readonly prompt: string;
  readonly seed: number;
  readonly seconds: number;
  readonly resolution: string;
  readonly hold: boolean;
}

/** A video model behind one of ComfyUI's partner nodes. */
export interface HostedModel {
  readonly label: string;
  readonly workflow: Graph;
  /** US dollars a second by resolution, the default first: ComfyUI 0.33's upper estimates. */
  readonly rates: Readonly<Record<string, number>>;
  /** The shortest and the longest video. The shortest is the default. */
  readonly seconds: readonly [least: number, most: number];
  /** The node's input for a last frame, if it has one. */
  readonly lastFrame?: string;
  /** The most characters that its node takes as a prompt. */
  readonly longestPrompt?: number;
  inputs(order: Order): Record<string, unknown>;
}

/** The hosted models. 1080p is left out where there is a choice: frames are shrunk anyway. */
export const HOSTED_MODELS = {
  seedance: {
    label: "Seedance 1.0 Pro Fast",
    workflow: seedance,
    rates: { "480p": 0.01, "720p": 0.023 },
    seconds: [3, 12],
    inputs: ({ prompt, seed, seconds, resolution, hold }) => ({
      prompt,
      resolution,
      duration: seconds,
      seed: seed % 2 ** 31,
      camera_fixed: hold,
    }),
  },
  luma: {
    label: "Luma Ray 3.2",
    workflow: luma,
    rates: { "540p": 0.03, "360p": 0.012, "720p": 0.06 },
    seconds: [5, 5],
    lastFrame: "end_frame",
    longestPrompt: 6000,
    inputs: ({ prompt, seed, resolution }) => ({ prompt, resolution, seed }),
  },
  kling: {
    label: "Kling 2.5 Turbo",
    workflow: kling,
    rates: { "1080p": 0.07 },
    seconds: [5, 5],
    lastFrame: "end_frame",
    longestPrompt: 500,
    // The node has no seed, and ComfyUI answers equal inputs with the video that it already has.
    inputs: ({ prompt, seed }) => ({ prompt, negative_prompt: `blur, zoom, take ${seed}` }),
  },
} satisfies Record<string, HostedModel>;
