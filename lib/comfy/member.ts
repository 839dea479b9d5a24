import { ServerError } from "../base/errors.ts";
import { Abandoned } from "./abandoned.ts";
import { readStats } from "./discovery.ts";
import { SilenceError } from "./faults.ts";
import type { Http } from "./http.ts";
import { freeModels } from "./memory.ts";
import { hasJob, isIdle } from "./queue.ts";
import type { Receipt } from "./receipt.ts";
import type { ServerStats } from "./server.ts";
import { Slots } from "./slots.ts";

/** One server of a farm, and what we know of it. */
export class Member {
  /** Our jobs that it has now. */
  load = 0;
  /** The model files of the last job that it was given, which it will have loaded. */
  models = "";
  /** When it was last given a job. */
  givenAt = 0;
  /** Set while it counts as dead: when to try it again. */
  deadUntil?: number;
  /** Until when it counts as short of memory. */
  crowdedUntil = 0;
  /** When it was told to drop its models, unless it is known to have run a job since. */
  freedAt?: number;
  /** Jobs that wait for memory go one at a time, or a reading would be stale when the job starts. */
  readonly heavyTurn = new Slots(1);

  readonly abandoned: Abandoned;

  constructor(readonly http: Http) {
    this.abandoned = new Abandoned(http);
  }

  /** Whether it was found dead so lately that it is only a last resort. */
  get resting(): boolean {
    return performance.now() < (this.deadUntil ?? 0);
  }

  /** Keeps jobs away from it for a while. */
  markDead(): void {
    this.deadUntil = performance.now() + this.http.timing.outage;
    this.models = "";
  }

  /** A quick look that settles whether it counts as dead. */
  async probe(signal?: AbortSignal): Promise<ServerStats | ServerError> {
    try {
      const stats = await readStats(this.http, signal, this.http.timing.failover);
      this.deadUntil = undefined;
      return stats;
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      this.markDead();
      return error;
    }
  }

  /** Whether it leaves a quick request unanswered. Any other fault is left for a job to meet. */
  async isSilent(signal?: AbortSignal): Promise<boolean> {
    const options = { signal, timeout: this.http.timing.failover, once: true };
    try {
      await this.http.request("/system_stats", options);
      return false;
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      return error instanceof SilenceError;
    }
  }

  /**
   * Has it drop its models if it has nobody's job, and returns whether that is so. ComfyUI keeps
   * the last job's models for good, whichever run sent that job.
   */
  async freeIfIdle(signal?: AbortSignal): Promise<boolean> {
    if (!await isIdle(this.http, signal)) {
      this.freedAt = undefined;
      return false;
    }
    // It is repeated now and then, because someone's short job can come and go between two looks.
    if (this.freedAt === undefined || performance.now() - this.freedAt > this.http.timing.outage) {
      await freeModels(this.http, signal);
      this.freedAt = performance.now();
    }
    return true;
  }
}

/** The server that has an earlier run's job: by its address, or by asking if that has changed. */
export async function findHolder(
  members: readonly Member[],
  { server, promptId }: Receipt,
  signal?: AbortSignal,
): Promise<Member | undefined> {
  const named = members.filter(({ http }) => http.url === server);
  if (named.length === 1) return named[0];
  const answers = await Promise.all(members.map(({ http }) => hasJob(http, promptId, signal)));
  return members[answers.indexOf(true)];
}

/**
 * The server for a job: alive, with memory, least loaded, and then one that has the job's models.
 * Among equals it is the one that got its last job first, since that should finish first.
 */
export function chooseMember(members: readonly Member[], models: string, heavy: boolean): Member {
  const now = performance.now();
  const crowded = (member: Member): number => Number(heavy && now < member.crowdedUntil);
  return members.toSorted((a, b) =>
    Number(a.resting) - Number(b.resting) || crowded(a) - crowded(b) || a.load - b.load ||
    Number(b.models === models) - Number(a.models === models) || a.givenAt - b.givenAt
  )[0];
}
