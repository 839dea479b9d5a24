import { ServerError } from "../base/errors.ts";
import type { CallOptions } from "../base/progress.ts";
import type { Server } from "../comfy/server.ts";
import { checkServer, formatReport, type ServerReport } from "./check.ts";

/** A server that could not be asked. */
export interface Unreachable {
  readonly ok: false;
  readonly url: string;
  readonly error: string;
}

/** What each server of a farm has and lacks. */
export interface FarmReport {
  /** Whether every server is ready. */
  readonly ok: boolean;
  readonly servers: readonly (ServerReport | Unreachable)[];
}

/** Checks each server on its own. One that does not answer is reported among the rest. */
export async function checkFarm(farm: Server, options: CallOptions = {}): Promise<FarmReport> {
  const servers = await Promise.all(
    (farm.members ?? [farm]).map((server) =>
      checkServer(server, options).catch((error): Unreachable => {
        if (!(error instanceof ServerError)) throw error;
        return { ok: false, url: server.url, error: error.message };
      })
    ),
  );
  return { ok: servers.every(({ ok }) => ok), servers };
}

/** Each server's report as text, then a line for each. */
export function formatFarmReport({ servers }: FarmReport): string {
  const summary = servers.map((server) => {
    const state = server.ok ? "ready" : "error" in server ? "NO ANSWER" : "NOT READY";
    return `  ${state.padEnd(10)}${server.url}`;
  });
  const count = `${servers.filter(({ ok }) => ok).length} of ${servers.length} servers are ready:`;
  return [
    ...servers.map((server) => "error" in server ? server.error : formatReport(server)),
    [count, ...summary].join("\n"),
  ].join("\n\n");
}
