import { InputError } from "../../../base/errors.ts";
import { addNode } from "../../../comfy/graph/graph.ts";
import { findNode, loadWorkflow, RESULT, setInputs } from "../../../comfy/graph/workflow.ts";
import { dollars, totalPrice } from "../../../comfy/paid/budget.ts";
import type { Graph, Job } from "../../../comfy/server.ts";
import { enlarge } from "../../../image/resize.ts";
import type { KeyColor, StartImage } from "../../start/mod.ts";
import { keepPrompt, type SentPrompt } from "../../stored.ts";
import { subjectOf } from "../source.ts";
import type { HostedOptions } from "./mod.ts";
import { HOSTED_MODELS, type HostedModel } from "./models.ts";

/** The least side of the picture that is sent, in pixels. Seedance and Kling refuse under 300. */
const LEAST_SIDE = 640;
/** The largest side of the frames that come back. More would only enlarge a 720p video. */
const LARGEST_SIDE = 768;

/** A video of more seconds is decoded in slices. Whole, 12 s of 720p took 6.6 GB of ComfyUI's RAM. */
const LONGEST_WHOLE = 5;
const SLICE_SECONDS = 2;

/** The model and its settings, checked, with their price in US dollars. */
interface Quote {
  readonly model: HostedModel;
  readonly seconds: number;
  readonly resolution: string;
  readonly price: number;
}

function quoteFor(options: HostedOptions): Quote {
  const model: HostedModel = HOSTED_MODELS[options.hosted_model ?? "seedance"];
  const { label, rates, seconds: [least, most] } = model, offered = Object.keys(rates);
  const { hosted_seconds: seconds = least, hosted_resolution: resolution = offered[0] } = options;
  if (seconds < least || seconds > most) {
    throw new InputError(
      `${label} makes videos of ${least === most ? least : `${least} to ${most}`} seconds, not ` +
        `${seconds}. Change --hosted-seconds, or leave it out.`,
    );
  }
  if (!offered.includes(resolution)) {
    throw new InputError(
      `${label} offers ${offered.join(", ")}, not ${resolution}. Change --hosted-resolution, or ` +
        "leave it out.",
    );
  }
  if (options.pin && !model.lastFrame) {
    throw new InputError(
      `${label} cannot pin the last frame. Drop --pin, or use --hosted-model luma.`,
    );
  }
  return { model, seconds, resolution, price: totalPrice([rates[resolution] * seconds]) };
}

/** The model and what these options cost, such as `Luma Ray 3.2, 5 s at 540p: about $0.15`. */
export function priceTag(options: HostedOptions): string {
  const { model, seconds, resolution, price } = quoteFor(options);
  const most = Math.max(options.best_of, options.tries ?? 1);
  const all = most > 1 ? ` each, up to ${dollars(price * most)} for ${most} seeds` : "";
  return `${model.label}, ${seconds} s at ${resolution}: about ${dollars(price)}${all}`;
}

/** The prompt of the video. It is shorter than Wan's, to leave the user half of Kling's limit. */
export function hostedPrompt(key: KeyColor, options: HostedOptions): SentPrompt {
  const { description, action, view } = subjectOf(options), { hold, sent } = options;
  if (!action) throw new InputError('A hosted model needs an action, such as --action "runs".');
  const fresh = [
    `Pixel art game sprite animation of ${description}, ${view}. The character ${action}.`,
    hold
      ? "Static camera, no zoom. It keeps its size, colors and place in the frame."
      : "The camera follows it.",
    `Plain solid ${key.name} background.`,
  ].join(" ");
  return keepPrompt(sent?.wan, ["hosted", description, action, view, hold, key.name], fresh);
}

/** The job that buys a video of the start image. Contacts no server. */
export async function hostedJob({ image, key }: StartImage, options: HostedOptions): Promise<Job> {
  const { model, seconds, resolution, price } = quoteFor(options), { seed, hold, pin } = options;
  const { prompt } = hostedPrompt(key, options);
  checkPrompt(prompt, model);
  const workflow = await loadWorkflow(undefined, model.workflow), { graph } = workflow;
  const titled = (title: string): string => findNode(workflow, { title, types: [] });
  const loader = titled("Start image"), partner = titled("Hosted model");
  setInputs(workflow, partner, model.inputs({ prompt, seed, seconds, resolution, hold }));
  if (pin) graph[partner].inputs[model.lastFrame!] = [loader, 0];
  // The title shows the price in --dry-run and while the node runs, and is in no cache key.
  graph[partner]._meta = { title: priceTag(options) };
  const side = Math.min(image.width, LARGEST_SIDE);
  setInputs(workflow, titled("Frame size"), { width: side, height: side });
  const output = findNode(workflow, RESULT);
  if (seconds > LONGEST_WHOLE) {
    decodeInSlices(graph, titled("Frames"), titled("Frame size"), output, seconds);
  }
  const images = { [loader]: enlarge(image, Math.ceil(LEAST_SIDE / image.width)) };
  return {
    label: `${model.label} video`,
    graph,
    images,
    output,
    price,
  };
}

/** Repeats the nodes that decode and shrink for each slice, so that ComfyUI can drop full frames. */
function decodeInSlices(
  graph: Graph,
  decode: string,
  shrink: string,
  save: string,
  seconds: number,
): void {
  const copy = (id: string, input: string, from: string): string =>
    addNode(graph, { ...graph[id], inputs: { ...graph[id].inputs, [input]: [from, 0] } });
  const count = Math.floor(seconds / SLICE_SECONDS), slices: Record<string, unknown> = {};
  for (let i = 0; i < count; i++) {
    // A duration of 0 takes all that is left.
    const times = { start_time: i * SLICE_SECONDS, duration: i < count - 1 ? SLICE_SECONDS : 0 };
    const inputs = { video: graph[decode].inputs.video, ...times, strict_duration: false };
    const slice = addNode(graph, { class_type: "Video Slice", inputs });
    slices[`images.image${i}`] = [copy(shrink, "image", copy(decode, "video", slice)), 0];
  }
  graph[save].inputs.images = [
    addNode(graph, { class_type: "BatchImagesNode", inputs: slices }),
    0,
  ];
  delete graph[decode];
  delete graph[shrink];
}

/** A prompt that the node refused would look like a job that may have been billed. */
function checkPrompt(prompt: string, { label, longestPrompt = Infinity }: HostedModel): void {
  if (prompt.length > longestPrompt) {
    throw new InputError(
      `${label} takes a prompt of ${longestPrompt} characters. Shorten --action or ` +
        `--description by ${prompt.length - longestPrompt}.`,
    );
  }
  // Seedance reads settings out of its prompt, where they could change the price.
  const [setting] = prompt.match(/(?<!\w)--[a-z]+/i) ?? [];
  if (setting) {
    throw new InputError(
      `A hosted model may take ${setting} in a prompt for a setting. Remove it.`,
    );
  }
}
