import { Buffer } from "node:buffer";
import process from "node:process";
import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import config from "../../../deno.json" with { type: "json" };
import { openAnimation } from "../../apps/open_animation.ts";
import { InputError, messageOf } from "../../base/errors.ts";
import { describeOptions } from "../../base/options/describe.ts";
import { number, text } from "../../base/options/fields.ts";
import { comfyOf, type RunOptions, type Server } from "../../comfy/server.ts";
import { type Arguments, parseOwn, type Shape } from "../../commands/command.ts";
import { Root } from "../../commands/root.ts";
import { contactSheet } from "../../display/contact_sheet.ts";
import { inArguments, wordedJson } from "../../display/wording.ts";
import { hideLogins } from "../logins.ts";
import { inputSchema } from "./input_schema.ts";
import { IN_FLIGHT, isActive, type Task, Tasks, waitFor } from "./tasks.ts";
import { TOOLS, verdict } from "./tools.ts";

/** The longest that a call waits, in seconds. The least patient hosts give up after 60. */
const LONGEST_WAIT = 45;

/** The most items of a list, and characters of a text, in a result. Hosts refuse over 1 MB. */
const MOST_ITEMS = 256, MOST_CHARACTERS = 8000;
const ARGUMENTS = Object.values(TOOLS).flatMap(({ schema }) => describeOptions(schema));
const worded = (text: string): string => inArguments(text, ARGUMENTS);
const READ_ONLY = ["get_task", "list_tasks", "preview"];
const taskId = text().describe("The id that a tool answered with");

/** Serves a folder on stdio until stdin closes or a signal comes, then cancels what is left. */
export async function serve(folder: string, { server, signal }: RunOptions): Promise<void> {
  const root = await Root.open(folder), tasks = new Tasks();
  const ended = new Promise((resolve) => {
    process.stdin.once("end", resolve).once("close", resolve);
    process.once("SIGTERM", resolve);
    signal?.addEventListener("abort", resolve);
  });
  const connection = serveStdio(() => createServer(root, tasks, server));
  await ended;
  await connection.close();
  await tasks.cancelAll();
}

function createServer(root: Root, tasks: Tasks, server?: Server): McpServer {
  const mcp = new McpServer({ name: config.name, version: config.version }, {
    instructions: `Makes pixel-exact sprites and animations. Paths are relative to ${root.path} ` +
      "and must stay inside it. Slow tools answer with a task_id: call get_task until the task " +
      "has ended. Then look at the contact sheet (call preview if you see none), and if the " +
      "verdict is not good, try its advice, which names arguments of animate. " +
      (comfyOf({ server })
        ? "Motion comes from Wan 2.2."
        : "No ComfyUI is named: a puppet makes the motion."),
  });
  /** `schema` is what hosts are told. `answer` checks the arguments itself. */
  const offer = (
    name: string,
    description: string,
    schema: z.ZodObject,
    answer: Answer<Arguments>,
  ): void => {
    const annotations = { readOnlyHint: READ_ONLY.includes(name) };
    const listing = { description, inputSchema: inputSchema(schema, worded), annotations };
    mcp.registerTool(name, listing, async (args, { mcpReq: { signal } }) => {
      try {
        return await answer(args, signal);
      } catch (error) {
        const text = worded(hideLogins(messageOf(error))).slice(0, MOST_CHARACTERS);
        return { isError: true, content: [{ type: "text", text }] };
      }
    });
  };
  const add = <Own extends Shape>(
    name: string,
    { description, args: own }: { description: string; args: Own },
    answer: Answer<z.output<z.ZodObject<Own>>>,
  ): void =>
    offer(
      name,
      description,
      z.strictObject(own),
      (args, signal) => answer(parseOwn(own, {}, args), signal),
    );

  for (const [name, { description, schema, slow, plan }] of Object.entries(TOOLS)) {
    const more = slow ? " Answers at once with a task_id for get_task." : "";
    offer(name, description + more, schema, async (args, signal) => {
      const task = await tasks.start(name, slow, (call) => plan(args, root, { ...call, server }));
      if (!slow) await waitFor(task, LONGEST_WAIT, signal);
      // The caller has left without the id, and could not cancel the task later.
      if (signal.aborted) task.stop.abort();
      return taskResult(task);
    });
  }

  add("get_task", {
    description: "Wait for a task, and get its progress or its result: paths, the verdict with " +
      "advice, and a contact sheet. Call it again while the state is queued or running.",
    args: {
      task_id: taskId,
      wait_seconds: number(0, LONGEST_WAIT).default(LONGEST_WAIT)
        .describe("Answer after this long if the task has not ended"),
    },
  }, async ({ task_id, wait_seconds }, signal) => {
    const task = tasks.get(task_id);
    await waitFor(task, wait_seconds, signal);
    return taskResult(task);
  });

  add("list_tasks", {
    description: `List the tasks, oldest first. Up to ${IN_FLIGHT} slow ones run at once.`,
    args: {},
  }, () => {
    const brief = tasks.all.map(({ status: { result, ...status } }) => (
      { ...status, out: result?.out ?? result?.folder, verdict: result?.verdict }
    ));
    return factsResult({ tasks: brief });
  });

  add("cancel_task", {
    description:
      "Stop a task, and its job on the ComfyUI server. One that has ended stays as it is.",
    args: { task_id: taskId },
  }, async ({ task_id }, signal) => {
    const task = tasks.get(task_id);
    task.stop.abort();
    await waitFor(task, LONGEST_WAIT, signal);
    return factsResult(task.status);
  });

  // Some hosts drop the pictures of a result that has structured content, so this has none.
  add("preview", {
    description: "Look at the enlarged contact sheet of a finished task or of a path. Frames are " +
      "numbered from 0, on grey where they are transparent.",
    args: {
      task_id: taskId.optional(),
      path: text().optional().describe(
        "Instead of a task: a run, a folder of frames, a sprite, a GIF or an Aseprite file",
      ),
    },
  }, async ({ task_id, path }, signal) => {
    if (!task_id === !path) throw new InputError("Give either task_id or path.");
    if (path) {
      const run = await openAnimation(await root.clip(path), {}, { signal });
      const { content } = factsResult(run.frames.length > 1 ? verdict(run) : { path });
      return { content: [...content, imageOf(await contactSheet(run.frames))] };
    }
    const { status, sheet } = tasks.get(task_id!);
    if (!sheet) {
      const next = status.state === "done" ? " Give the path of a run instead." : "";
      throw new InputError(`Task ${task_id} has no picture: it is ${status.state}.${next}`);
    }
    return { content: [...factsResult(status).content, imageOf(sheet)] };
  });
  return mcp;
}

type Answer<Args> = (args: Args, signal: AbortSignal) => Promise<CallToolResult> | CallToolResult;

function taskResult(task: Task): CallToolResult {
  const { status, sheet } = task;
  const next = isActive(task)
    ? "Call get_task with this task_id."
    : sheet && "If no contact sheet came with this, call preview with this task_id.";
  const result = factsResult({ ...status, next });
  if (sheet) result.content.push(imageOf(sheet));
  return { ...result, isError: status.state === "failed" };
}

/** Hosts show either the text or the structured part, so each holds every fact. */
function factsResult(facts: object): CallToolResult {
  const structuredContent = JSON.parse(wordedJson(facts, worded), (_, value) => {
    if (typeof value === "string") return hideLogins(value).slice(0, MOST_CHARACTERS);
    if (!Array.isArray(value) || value.length <= MOST_ITEMS) return value;
    return [...value.slice(0, MOST_ITEMS), `and ${value.length - MOST_ITEMS} more`];
  });
  return {
    content: [{ type: "text", text: JSON.stringify(structuredContent) }],
    structuredContent,
  };
}

function imageOf(png: Uint8Array): CallToolResult["content"][number] {
  return { type: "image", mimeType: "image/png", data: Buffer.from(png).toString("base64") };
}
