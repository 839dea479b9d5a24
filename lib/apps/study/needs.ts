import { dryRun } from "../../chain/jobs.ts";
import { inspector } from "../../chain/needs.ts";
import type { Share } from "../../chain/share.ts";
import type { RunOptions, Server } from "../../comfy/server.ts";
import type { Recipe } from "../../recipe/schema.ts";

/** The node types and model files that a recipe's graphs use and the server lacks. */
export async function lacking(
  recipe: Recipe,
  server: Server,
  run: RunOptions,
  share: Share,
): Promise<string[]> {
  const inspect = await share("inspector", () => Promise.resolve(inspector(server, run)));
  const { video, redraw } = await dryRun(recipe);
  const needs = [...await inspect(video ?? {}, []), ...await inspect(redraw ?? {}, [])];
  return [...new Set(needs.map(({ name }) => name))];
}
