import { ServerError } from "../base/errors.ts";
import type { CallOptions } from "../base/progress.ts";
import { SilenceError } from "./faults.ts";
import type { Http } from "./http.ts";
import type { Member } from "./member.ts";
import { patiently } from "./patience.ts";

type Choices = Record<string, string[]> | undefined;

/** The answers of the servers that give one, in order. If none does, it waits for the silent ones. */
export function askAll<T>(
  members: readonly Member[],
  ask: (http: Http) => Promise<T>,
  options: CallOptions = {},
): Promise<T[]> {
  const url = members.map(({ http }) => http.url).join(" or ");
  const { timing } = members[0].http;
  return patiently({ url, timing }, { ...options, step: "ComfyUI" }, () => askOnce(members, ask));
}

async function askOnce<T>(
  members: readonly Member[],
  ask: (http: Http) => Promise<T>,
): Promise<T[]> {
  if (members.length === 1) return [await ask(members[0].http)];
  const alive = members.filter(({ resting }) => !resting);
  const asked = alive.length ? alive : members, answers: T[] = [], causes: string[] = [];
  const results = await Promise.allSettled(asked.map(({ http }) => ask(http)));
  for (const [i, result] of results.entries()) {
    if (result.status === "fulfilled") answers.push(result.value);
    else if (result.reason instanceof ServerError) {
      asked[i].markDead();
      causes.push(`  ${result.reason.message}`);
    } else throw result.reason;
  }
  if (answers.length) return answers;
  const silent = results.some((one) =>
    one.status === "rejected" && one.reason instanceof SilenceError
  );
  throw new (silent ? SilenceError : ServerError)(
    `None of the ${members.length} servers answers:\n${causes.join("\n")}`,
  );
}

/** What any of the servers offers, since a job moves on from one that lacks its files. */
export function mergeChoices(answers: readonly Choices[]): Choices {
  if (!answers.some(Boolean)) return undefined;
  const merged: Record<string, string[]> = {};
  for (const [name, list] of answers.flatMap((choices) => Object.entries(choices ?? {}))) {
    merged[name] = [...new Set([...merged[name] ?? [], ...list])];
  }
  return merged;
}
