import { ServerError } from "../base/errors.ts";
import {
  DownloadError,
  JobError,
  LostError,
  OutOfMemoryError,
  SilenceError,
  UnfitError,
} from "./faults.ts";
import type { FollowOptions } from "./follow.ts";
import { chooseMember, findHolder, type Member } from "./member.ts";
import { freeModels, waitForMemory } from "./memory.ts";
import { attachJob, isOver, runJob } from "./run_job.ts";
import type { Job, JobOptions } from "./server.ts";
import { Slots } from "./slots.ts";
import { modelFiles } from "./spell_models.ts";

/** A job that was running when this many servers died, or that this many botched, is suspect. */
const STRIKES = 2;
/** How often a lost job is sent again to the only server left. It may be what brings it down. */
const RESENDS = 2;

/** One job's way through the farm. */
interface Trip {
  readonly job: Job;
  readonly options: JobOptions;
  /** The servers that are out of the question for it, and why. */
  readonly failures: Map<Member, ServerError>;
  /** The servers that were silent before they had the job. Each is passed over only once. */
  readonly passedOver: Set<Member>;
  /** The prompt ids under which its latest server may be running it. */
  readonly sent: Set<string>;
  /** The copies that it left on other servers. */
  readonly strays: { member: Member; id: string }[];
  strikes: number;
  /** Whether it began to run on its latest server. */
  started: boolean;
  retriedForMemory: boolean;
}

/** Hands jobs to servers. It keeps no queue but the wait for a slot: the servers do the rest. */
export class Farm {
  readonly #members: readonly Member[];
  readonly #slots: Slots;
  readonly #minFreeBytes: number;

  constructor(members: readonly Member[], inFlight: number, minFreeBytes: number) {
    this.#members = members;
    this.#slots = new Slots(inFlight);
    this.#minFreeBytes = minFreeBytes;
  }

  /** Runs a job on one server, and begins again on another if that one lets it down. */
  async run(job: Job, options: JobOptions): Promise<Uint8Array[]> {
    const trip: Trip = {
      job,
      options,
      failures: new Map(),
      passedOver: new Set(),
      sent: new Set(),
      strays: [],
      strikes: 0,
      started: false,
      retriedForMemory: false,
    };
    try {
      return await this.#travel(trip);
    } finally {
      await this.#cancelStrays(trip);
    }
  }

  async #travel(trip: Trip): Promise<Uint8Array[]> {
    const { job, options } = trip;
    const models = [...new Set(modelFiles(job.graph).map(({ name }) => name))].sort().join();
    const onWait = (): void =>
      options.onProgress?.({ step: job.label, message: "waiting for earlier jobs" });
    const { receipt, signal } = options;
    let holder = receipt && await findHolder(this.#members, receipt, signal);
    if (receipt && holder && !receipt.files) trip.sent.add(receipt.promptId);
    for (;; holder = undefined) {
      const giveBack = await this.#slots.take(signal, onWait);
      const member = holder ?? chooseMember(this.#left(trip), models, this.#needsRoom(job));
      member.load++;
      member.models = models;
      member.givenAt = performance.now();
      using place = new DisposableStack();
      place.defer(() => {
        member.load--;
        giveBack();
      });
      try {
        const files = receipt && holder
          ? await attachJob(holder.http, job, receipt, this.#following(holder, trip, place))
          : await this.#runOn(member, trip, place);
        if (files) return files;
      } catch (error) {
        // A node's exception may repeat anything that the server was sent.
        if (error instanceof ServerError) {
          error.stack &&= member.http.redact(error.stack);
          error.message = member.http.redact(error.message);
        }
        await this.#judge(error, member, trip);
        if (!isOver(error)) this.#abandon(member, trip);
      }
      trip.sent.clear();
    }
  }

  /** Has a server that the job is leaving cancel it, now or when it answers again. */
  #abandon(member: Member, { sent, strays }: Trip): void {
    member.abandoned.add(sent);
    for (const id of sent) strays.push({ member, id });
  }

  /** A last try before the call ends, since the process may end with it. */
  async #cancelStrays({ job, options, strays }: Trip): Promise<void> {
    await Promise.all(strays.map(async ({ member, id }) => {
      if (await member.abandoned.cancelNow(id)) return;
      const message = `${job.label}: could not cancel job ${id} on ${member.http.url} yet. ` +
        "Unless that server answers before this program ends, it may still run the job.";
      options.onProgress?.({ step: job.label, message, note: true });
    }));
  }

  /** The job's files, or `undefined` if it should go to a server that answers or has more memory. */
  async #runOn(
    member: Member,
    trip: Trip,
    place: DisposableStack,
  ): Promise<Uint8Array[] | undefined> {
    const { job, options } = trip, { signal, onProgress } = options, { http } = member;
    trip.started = false;
    if (member.deadUntil !== undefined) {
      const state = await member.probe(signal);
      if (state instanceof ServerError && !(state instanceof SilenceError)) throw state;
    }
    if (await this.#passOver(member, trip)) return undefined;
    if (this.#needsRoom(job)) {
      const onWait = (): void =>
        onProgress?.({ step: job.label, message: "waiting for earlier jobs" });
      place.defer(await member.heavyTurn.take(signal, onWait));
      const elsewhere = (freeTheirs: boolean): Promise<boolean> =>
        this.#anyHasRoom(this.#others(member, trip), freeTheirs, signal);
      const waiter = { step: job.label, signal, onProgress };
      if (!await waitForMemory(member, this.#minFreeBytes, elsewhere, waiter)) {
        member.crowdedUntil = performance.now() + http.timing.outage;
        return undefined;
      }
    }
    for (let resends = 0;;) {
      try {
        return await runJob(http, job, this.#following(member, trip, place));
      } catch (error) {
        const lost = error instanceof LostError && !this.#others(member, trip).length;
        if (lost && resends++ < RESENDS) {
          const message =
            `${job.label}: ${http.url} lost the job, perhaps in a restart. Sending it again.`;
          onProgress?.({ step: job.label, message, note: true });
          continue;
        }
        if (!(error instanceof OutOfMemoryError) || trip.retriedForMemory) throw error;
        trip.retriedForMemory = true;
        const message = `${job.label}: ${http.url} ran out of memory. ` +
          "Freeing its models and trying once more.";
        onProgress?.({ step: job.label, message, note: true });
        // Where a proxy forbids /free, the lack of memory is still what the user must hear of.
        await freeModels(http, signal).catch(() => Promise.reject(signal?.reason ?? error));
      }
    }
  }

  /** Whether to leave a silent server for another, which costs nothing before the job is sent. */
  async #passOver(member: Member, trip: Trip): Promise<boolean> {
    if (trip.passedOver.has(member) || !this.#others(member, trip).length) return false;
    if (!member.resting && !await member.isSilent(trip.options.signal)) return false;
    member.markDead();
    trip.passedOver.add(member);
    return true;
  }

  #following(member: Member, trip: Trip, place: DisposableStack): FollowOptions {
    const { failover, outage } = member.http.timing;
    return {
      ...trip.options,
      async onReceipt(receipt) {
        if (receipt?.files) trip.sent.delete(receipt.promptId);
        else if (receipt) trip.sent.add(receipt.promptId);
        await trip.options.onReceipt?.(receipt);
      },
      outage: () => this.#others(member, trip).length ? failover : outage,
      onStart() {
        trip.started = true;
        member.freedAt = undefined;
      },
      // The next job need not wait for this one's download.
      onEnd() {
        member.freedAt = member.deadUntil = undefined;
        place.dispose();
      },
    };
  }

  /** Returns if the job should go to another server, and throws if not. */
  async #judge(error: unknown, member: Member, trip: Trip): Promise<void> {
    const { job, failures, options: { signal, onProgress } } = trip;
    signal?.throwIfAborted();
    const alone = this.#members.length === 1;
    if (alone || !(error instanceof ServerError) || error instanceof JobError) throw error;
    failures.set(member, error);
    const known = member.resting;
    if (error instanceof UnfitError) member.models = "";
    else {
      const dead = known || await member.probe(signal) instanceof ServerError;
      // Its result waits on a live server, for the next run to fetch.
      if (!dead && error instanceof DownloadError) throw error;
      if (trip.started || !dead) trip.strikes++;
    }
    const causes = [...failures.values()].map(({ message }) => message.replace(/^/gm, "  "));
    if (!this.#left(trip).length) {
      const count = this.#members.length;
      throw new ServerError(
        `None of the ${count} servers could run the ${job.label} job:\n${causes.join("\n")}`,
      );
    }
    if (trip.strikes >= STRIKES) {
      throw new ServerError(
        `The ${job.label} job failed on ${STRIKES} servers and may be the cause, so it goes to ` +
          `no other:\n${causes.join("\n")}`,
      );
    }
    const message = `${job.label}: moving to another server. ${error.message}`;
    onProgress?.({ step: job.label, message, note: !known });
  }

  async #anyHasRoom(
    members: readonly Member[],
    free: boolean,
    signal?: AbortSignal,
  ): Promise<boolean> {
    const rooms = await Promise.all(members.map(async (member) => {
      const state = await member.probe(signal);
      if (state instanceof ServerError) return false;
      if (state.ramFree < this.#minFreeBytes) {
        // A fault of a server that does not have the job is no reason to fail it.
        if (free) await member.freeIfIdle(signal).catch(() => signal?.throwIfAborted());
        return false;
      }
      member.crowdedUntil = 0;
      return true;
    }));
    return rooms.includes(true);
  }

  #left({ failures }: Trip): Member[] {
    return this.#members.filter((member) => !failures.has(member));
  }

  #others(member: Member, trip: Trip): Member[] {
    return this.#left(trip).filter((other) => other !== member && !other.resting);
  }

  #needsRoom(job: Job): boolean {
    return !!job.heavy && this.#minFreeBytes > 0;
  }
}
