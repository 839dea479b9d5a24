// The processes of `cli_host.ts`. Commands that run at the same time get one each.

import { fileURLToPath } from "node:url";
import config from "../../deno.json" with { type: "json" };

const END = `end of command ${crypto.randomUUID()}: `;
const MOST_IDLE = 3;
const idle = [];

function startHost(env) {
  // The task's own flags, so that a command has the permissions that a user's has.
  const flags = config.tasks.cli.split(" ").slice(1, -1);
  const child = new Deno.Command(Deno.execPath(), {
    args: [...flags, fileURLToPath(new URL("cli_host.ts", import.meta.url)), END],
    cwd: new URL("../..", import.meta.url),
    env,
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const outputs = [child.stdout, child.stderr].map((stream) => stream.getReader());
  return { child, input: child.stdin.getWriter(), outputs };
}

/** What one command printed, and its exit code unless it ended the process. */
async function readCommand(reader) {
  const decoder = new TextDecoder();
  for (let all = "";;) {
    const { value, done } = await reader.read();
    all += decoder.decode(value, { stream: !done });
    const [text, code] = all.split(END);
    if (done) return { text };
    if (code?.endsWith("\n")) return { text, code: Number(code) };
  }
}

/** Runs a command line in a process that is free, with `env` on top of this one's environment. */
export async function runInHost(args, env) {
  const host = idle.pop() ?? startHost(env);
  const line = JSON.stringify({ args, env: { ...Deno.env.toObject(), ...env } });
  host.child.ref();
  await host.input.write(new TextEncoder().encode(`${line}\n`));
  const [out, err] = await Promise.all(host.outputs.map(readCommand));
  if (out.code !== undefined && idle.length < MOST_IDLE) {
    host.child.unref();
    idle.push(host);
  } else await host.input.close();
  return { code: out.code ?? (await host.child.status).code, out: out.text, err: err.text };
}
