import type { Http } from "./http.ts";
import { cancel } from "./queue.ts";

/** A server that is away for longer than this, an hour, is taken to have lost its queue. */
const KEEP_TRYING_MS = 3_600_000;

/** The jobs that moved away from one server. Each is cancelled there as soon as it answers. */
export class Abandoned {
  readonly #http: Http;
  readonly #ids = new Set<string>();
  #timer?: ReturnType<typeof setTimeout>;
  #giveUpAt = 0;

  constructor(http: Http) {
    this.#http = http;
  }

  /** Starts to cancel these jobs, and goes on in the background while the process lives. */
  add(ids: Iterable<string>): void {
    for (const id of ids) this.#ids.add(id);
    this.#giveUpAt = performance.now() + KEEP_TRYING_MS;
    this.#tryIn(0);
  }

  /** Tries at once to cancel a job. Returns false if the server still cannot be told. */
  async cancelNow(id: string): Promise<boolean> {
    if (this.#ids.has(id) && await cancel(this.#http, id)) this.#ids.delete(id);
    return !this.#ids.has(id);
  }

  #tryIn(milliseconds: number): void {
    if (this.#timer !== undefined || !this.#ids.size || performance.now() > this.#giveUpAt) return;
    this.#timer = setTimeout(async () => {
      for (const id of this.#ids) if (!await this.cancelNow(id)) break;
      this.#timer = undefined;
      this.#tryIn(this.#http.timing.failover);
    }, milliseconds);
    // A server that never returns must not keep a finished command from exiting.
    Deno.unrefTimer(this.#timer);
  }
}
