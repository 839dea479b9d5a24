import { Command as Program, CommanderError } from "commander";
import config from "../../deno.json" with { type: "json" };
import { InputError } from "../base/errors.ts";
import { type Progress, type Say, sayTo } from "../base/progress.ts";
import { type Arguments, type Command, perform } from "../commands/command.ts";
import { DEFAULT_URL, serverFromEnv, userFolder } from "../commands/environment.ts";
import { COMMANDS } from "../commands/mod.ts";
import "../display/register.ts";
import { inFlags } from "../display/wording.ts";
import { type Exit, exitFor } from "./exit.ts";
import { addFlags, addServerFlags, flagKeys } from "./flags.ts";
import { formatHelp } from "./help.ts";
import { hideLogins, refuseStrayLogins } from "./logins.ts";
import { addRequest } from "./request.ts";
import { mcpCommand, openCommand } from "./serve.ts";
import { type Listener, terminal } from "./terminal.ts";

/** With the commands that only a command line has. */
const ROWS = Object.entries<() => Command | Promise<Command>>({
  ...COMMANDS,
  open: () => openCommand,
  mcp: () => mcpCommand,
});
/** The first words of commands that have two. */
const GROUPS: Record<string, string> = { cache: "List or prune the results kept from servers" };

/** `deno task` passes on the Ctrl-C that the terminal has already sent, so each can come twice. */
const ECHO_MS = 1000;

/** Runs one command line. With a `listener` it prints nothing. */
async function run(args: readonly string[], listener?: Listener): Promise<Exit> {
  let usage = "";
  const program = new Program("spritereel")
    .description("One game sprite and one sentence in, a pixel-exact, game-ready animation out.")
    .version(config.version)
    .option("--json", "Print the result as JSON")
    .option("-q, --quiet", "Print no progress or remarks, except that work was set aside")
    .configureHelp({ showGlobalOptions: true, formatHelp })
    // A mistyped flag is echoed whole, and its value may be an address with a password or token.
    .configureOutput({
      outputError: (text, write) =>
        write(hideLogins(text.replace(/(^error: unknown option '[^=']*)=.*'/, "$1'"))),
    })
    .hook("preAction", (_, command) => refuseStrayLogins(command))
    .exitOverride();
  if (listener) {
    const writeOut = (data: string): void => listener.onResult({ data });
    program.configureOutput({ writeOut, writeErr: (text) => usage += text });
  }
  addServerFlags(program);
  // A command that is named first loads alone, which starts sooner. Anything else may need them all.
  const named = ROWS.filter(([name]) => name.split(" ")[0] === args[0]);
  const needsAll = !named.length && args[0] !== "notebook" && args[0] !== "request";
  for (const [name, load] of needsAll ? ROWS : named) {
    const [first, second] = name.split(" "), row = await load();
    const top = program.commands.find((one) => one.name() === first) ?? program.command(first);
    const command = second ? top.description(GROUPS[first]).command(second) : top;
    const typed = addFlags(command, row);
    command.action(() => act(row, typed, program, listener ?? terminal(program.opts())));
  }
  // This is no row, since its flags and its Ctrl-C are JupyterLab's.
  program.command("notebook")
    .description("Register the Deno kernel and open the notebooks in JupyterLab")
    .argument("[options...]", "Options for `jupyter lab`, such as --no-browser or --port=8890")
    .allowUnknownOption()
    .action(async (options: string[]) => {
      const { openNotebooks } = await import("../display/jupyter_lab.ts");
      Deno.exitCode = await openNotebooks(options, program.opts().url);
    });
  addRequest(program, run);
  try {
    await program.parseAsync(args, { from: "user" });
    return { code: Deno.exitCode };
  } catch (error) {
    if (error instanceof CommanderError) return { code: error.exitCode && 2, error: usage.trim() };
    return exitFor(error);
  }
}

/** Ctrl-C aborts the work, which cancels its job; a second one exits at once. */
async function act(
  row: Command,
  typed: (say: Say) => Arguments,
  program: Program,
  listener: Listener,
): Promise<void> {
  const { url, payAgain } = program.opts(), stop = new AbortController();
  let interrupted = 0;
  const interrupt = (): void => {
    if (interrupted && Date.now() - interrupted > ECHO_MS) Deno.exit(130);
    interrupted ||= Date.now();
    stop.abort();
  };
  const onProgress = (progress: Progress): void =>
    listener.onProgress({ ...progress, message: inFlags(progress.message) });
  Deno.addSignalListener("SIGINT", interrupt);
  try {
    const result = await perform(row, typed(sayTo(listener.onProgress)), {
      folder: userFolder(),
      server: serverFromEnv(url, { payAgain }),
      // Anything may listen at an address that the user did not name, so only the Router gets the key.
      usualServer: () =>
        serverFromEnv(DEFAULT_URL, {
          apiKey: undefined,
          routerKey: Deno.env.get("COMFY_API_KEY"),
          payAgain,
        })!,
      signal: AbortSignal.any([stop.signal, listener.signal ?? stop.signal]),
      onProgress,
      confirm: listener.confirm,
    });
    if (result.data !== undefined) listener.onResult(result);
    if (result.ok === false) Deno.exitCode = 1;
    await result.after?.();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(inFlags(error.message, flagKeys(row)), { cause: error });
  } finally {
    listener.clear?.();
    if (!interrupted) Deno.removeSignalListener("SIGINT", interrupt);
  }
}

const { code, error } = await run(Deno.args);
if (error) console.error(error);
Deno.exitCode = code;
