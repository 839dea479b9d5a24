// What the page says of work that needs a server: what is on offer, its cost, or how to get a server.

import { VIEWS } from "../../apps/batch/directions.ts";
import { count } from "../../base/phrases.ts";
import { comfyOf, type Job, type Server } from "../../comfy/server.ts";
import type { BatchPlan } from "../../commands/batch.ts";
import { describeJobs, describePlan, FRAME_SECONDS, type Plan } from "../../engine/plan.ts";
import { VOCABULARY } from "../../puppet/vocabulary.ts";
import { TARGETS } from "../../recipe/targets.ts";
import type { MotionSource, Offer } from "./project_protocol.ts";

/** What some jobs would cost, in a sentence. If they are not `possible`, it says how to make them so. */
export interface Quote {
  readonly cost: string;
  readonly possible: boolean;
}

const GET_COMFY = "Set COMFY_URL to your ComfyUI's address, and open the workbench again.";
const GET_KEY = "Set COMFY_API_KEY, and open the workbench again.";
const KEPT = "Your work here is kept.";

/** What a user can choose from with this server, or with none. */
export function offerOf(server?: Server): Offer {
  const actions = VOCABULARY.map(({ names: [name], puppet }) => ({ name, puppet: !!puppet }));
  const wan = !!comfyOf({ server });
  const hosted = !!server && (!!server.hostedOnly || !!Deno.env.get("COMFY_API_KEY")?.trim());
  const sources: MotionSource[] = [
    {
      id: "puppet",
      label: "Built-in puppet",
      ready: true,
      hint: "Free and at once, for the usual game actions.",
    },
    {
      id: "wan",
      label: "Wan 2.2",
      ready: wan,
      hint: wan ? "Any sentence, on your ComfyUI." : `Any sentence. ${GET_COMFY}`,
    },
    {
      id: "hosted",
      label: "Hosted video",
      ready: hosted,
      hint: `Any sentence, paid for each video.${hosted ? "" : ` ${GET_KEY}`}`,
    },
  ];
  return { sources, actions, views: Object.values(VIEWS), targets: TARGETS };
}

/** How to get a ComfyUI for `what`, unless there is one. */
export function serverAdvice(what: string, server?: Server): string | undefined {
  if (comfyOf({ server })) return;
  return `${what} needs a ComfyUI server, and none is connected. ${GET_COMFY} ${KEPT}`;
}

/** The jobs of a plan, if the server can run them. */
export function quotePlan(plan: Plan, server?: Server): Quote {
  const advice = plan.hosted && !server
    ? `A hosted model needs a Comfy API key. ${GET_KEY} ${KEPT}`
    : (!plan.hosted || needsGpu(plan)) && serverAdvice("That", server);
  return { cost: advice || describeJobs(plan), possible: !advice };
}

/** The jobs of a repair that the cache does not have, if the server can run them. */
export async function quoteRepair(jobs: readonly Job[], server?: Server): Promise<Quote> {
  const cached = await Promise.all(jobs.map((job) => server?.cache.get(job)));
  const due = cached.filter((files) => !files).length, seconds = Math.ceil(due * FRAME_SECONDS);
  if (!due) return { cost: "No job: these are drawn already.", possible: true };
  const advice = serverAdvice("A repair", server);
  const cost = `${count(due, "Krea job")}, about ${seconds} s on an RTX 4090.`;
  return { cost: advice ?? cost, possible: !advice };
}

/** What a batch costs, in a sentence. */
export function batchCost(plan: BatchPlan): string {
  return isFree(plan)
    ? `${count(plan.todo.length, "animation")}, made here at no cost.`
    : describePlan(plan);
}

/** Whether a plan sends no job. */
export function isFree(plan: Plan): boolean {
  return !needsGpu(plan) && !plan.hosted?.jobs && !plan.hosted?.retryPrice;
}

function needsGpu({ videoJobs, retryJobs, redrawJobs }: Plan): boolean {
  return videoJobs + retryJobs + redrawJobs > 0;
}
