import assert from "node:assert/strict";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { ROOT, scratch, spritePath } from "./cli.ts";

/** The SDK's client on `deno task cli mcp`, for a project with knight.png in a temporary folder. */
export async function assistant(flags = [], env = {}) {
  const outer = await scratch(), root = join(await Deno.realPath(outer.path), "game");
  await Deno.mkdir(root);
  await Deno.copyFile(spritePath("knight"), join(root, "knight.png"));
  const client = new Client({ name: "test", version: "1" }), faults = [];
  client.onerror = (error) => faults.push(error);
  await client.connect(
    new StdioClientTransport({
      command: Deno.execPath(),
      args: ["task", "--quiet", "--config", join(ROOT, "deno.json"), "cli", "mcp", root, ...flags],
      env: { ...Deno.env.toObject(), COMFY_URL: "", SPRITEREEL_CACHE: outer.join("cache"), ...env },
    }),
  );
  const call = (name, args = {}) => client.callTool({ name, arguments: args });
  const facts = async (name, args) => {
    const answer = await call(name, args);
    assert.ok(!answer.isError, answer.content[0].text);
    return answer.structuredContent;
  };
  return {
    client,
    call,
    facts,
    outer,
    join: (...parts) => join(root, ...parts),
    /** Calls a tool, and waits for its result. */
    async make(name, args) {
      let status = await facts(name, args);
      while (/queued|running/.test(status.state)) {
        status = await facts("get_task", { task_id: status.task_id });
      }
      return status.result;
    },
    async refuses(name, args, pattern) {
      const { isError, content } = await call(name, args);
      assert.ok(isError, `${name} took ${JSON.stringify(args)}`);
      assert.match(content[0].text, pattern);
    },
    async [Symbol.asyncDispose]() {
      await client.close();
      await outer[Symbol.asyncDispose]();
      assert.deepEqual(faults, []);
    },
  };
}
