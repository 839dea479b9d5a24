// The life of a job that costs money. ComfyUI cannot tell a repeat from a new job, so whatever is
// in doubt counts as billed, and only the user can have it sent again.

import { ServerError } from "../../base/errors.ts";
import { jobKey } from "../cache/cache.ts";
import type { Receipt } from "../cache/claim.ts";
import { withdraw } from "../client/api.ts";
import { DamagedError, DeclinedError, LostError } from "../client/errors.ts";
import { attachJob, type FollowOptions, isOver, runJob } from "../client/job.ts";
import { withoutText } from "../client/transfer.ts";
import { chooseMember, findHolder, type Member } from "../farm/member.ts";
import type { Job, JobOptions } from "../server.ts";
import { type Budget, dollars } from "./budget.ts";

/** Takes up the job that an earlier run paid for, or else sends it, once, to one server. */
export async function runPaid(
  members: readonly Member[],
  budget: Budget,
  job: Job,
  options: JobOptions,
): Promise<Uint8Array[]> {
  const files = options.receipt && await takeUp(members, budget, job, options.receipt, options) ||
    await send(await serverFor(members, options.signal), budget, job, options);
  return files.map(withoutText);
}

/** The files of an earlier run's job, or `undefined` if it may be sent anew. */
async function takeUp(
  members: readonly Member[],
  budget: Budget,
  job: Job,
  receipt: Receipt,
  options: JobOptions,
): Promise<Uint8Array[] | undefined> {
  const holder = await findHolder(members, receipt, options.signal);
  let cause =
    `An earlier run sent the ${job.label} job to ${receipt.server}, which is not named now.`;
  try {
    if (holder) return await attachJob(holder.http, job, receipt, following(holder, options));
  } catch (error) {
    if (!(error instanceof ServerError)) throw error;
    if (error instanceof DeclinedError) return void await options.onReceipt?.(undefined);
    cause = holder!.http.redact(error.message);
    if (!isGone(error)) throw inDoubt(job, cause, false);
  }
  if (!budget.mayRepeat(jobKey(job))) throw inDoubt(job, cause, true);
}

/** A server that may be sent the key. Of several, one that answers: the job cannot move later. */
async function serverFor(members: readonly Member[], signal?: AbortSignal): Promise<Member> {
  let fit = members.filter(({ http }) => !http.keyProblem());
  if (!fit.length) throw members[0].http.keyProblem();
  for (;;) {
    const member = chooseMember(fit, "", false);
    member.givenAt = performance.now();
    if (fit.length === 1 || !(await member.probe(signal) instanceof ServerError)) return member;
    fit = fit.filter((other) => other !== member);
  }
}

async function send(
  member: Member,
  budget: Budget,
  job: Job,
  options: JobOptions,
): Promise<Uint8Array[]> {
  const { signal, onProgress } = options, { http } = member, { label, price = 0 } = job;
  const note = (message: string): void => onProgress?.({ step: label, message, note: true });
  using turn = new DisposableStack();
  member.load++;
  turn.defer(() => void member.load--);
  turn.defer(await member.paidJobs.take(signal));
  const refund = budget.charge(jobKey(job), label, price);
  let sent: Receipt | undefined;
  const onReceipt = async (receipt?: Receipt): Promise<void> => {
    await options.onReceipt?.(receipt);
    sent = receipt;
  };
  try {
    note(
      `${label}: sending a job of about ${dollars(price)}. That makes ${dollars(budget.spent)} ` +
        `of the spending limit of ${dollars(budget.limit)}.`,
    );
    return await runJob(http, job, following(member, { ...options, onReceipt }));
  } catch (error) {
    if (error instanceof ServerError) error.message = http.redact(error.message);
    const isFree = !sent || error instanceof DeclinedError ||
      signal?.aborted && await withdraw(http, sent.promptId);
    if (isFree) {
      refund();
      // The receipt of an earlier payment still stands.
      if (sent) await options.onReceipt?.(options.receipt);
      throw error;
    }
    if (error instanceof ServerError) throw inDoubt(job, error.message, isGone(error));
    note(`${label}: stopping would not undo the bill, so the job goes on. Run again to fetch it.`);
    throw error;
  }
}

/** A free job's receipt is taken back when it fails. A paid one's stays. */
function following({ http }: Member, options: JobOptions): FollowOptions {
  return {
    ...options,
    onReceipt: async (receipt) => receipt && await options.onReceipt?.(receipt),
    outage: () => http.timing.outage,
    onStart() {},
    onEnd() {},
  };
}

/** Whether a later run has no hope of the result. */
function isGone(error: ServerError): boolean {
  return isOver(error) || error instanceof LostError || error instanceof DamagedError;
}

function inDoubt({ price = 0 }: Job, cause: string, gone: boolean): ServerError {
  return new ServerError(
    `${
      cause.replace(/ Run again\.$/, "")
    }\nThe job may have been billed, so it is not sent again. ` +
      (gone ? "" : "Run again to look for its result. If that is lost: ") +
      `See your usage at platform.comfy.org. To pay about ${dollars(price)} for a new one, add ` +
      "--pay-again (in code, payAgain).",
  );
}
