// What the page says of work that needs a server: its cost, or else how to get one.

import { comfyOf, type Server } from "../../comfy/server.ts";
import { describeJobs, type Plan } from "../../engine/plan.ts";

/** What some jobs would cost, in a sentence. If they are not `possible`, it says how to make them so. */
export interface Quote {
  readonly cost: string;
  readonly possible: boolean;
}

/** How to get a ComfyUI for `what`, unless there is one. */
export function serverAdvice(what: string, server?: Server): string | undefined {
  if (comfyOf({ server })) return;
  return `${what} needs a ComfyUI server, and none is connected. Start ComfyUI, set COMFY_URL to ` +
    "its address, and open the workbench again. Your work here is kept.";
}

/** The jobs of a plan, if the server can run them. */
export function quotePlan(plan: Plan, server?: Server): Quote {
  const needsGpu = !plan.hosted || plan.videoJobs + plan.retryJobs + plan.redrawJobs > 0;
  const advice = plan.hosted && !server
    ? "A hosted model needs a Comfy API key. Set COMFY_API_KEY, and open the workbench again. " +
      "Your work here is kept."
    : needsGpu && serverAdvice("That", server);
  return { cost: advice || describeJobs(plan), possible: !advice };
}
