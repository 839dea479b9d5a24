// Tries each feature once on a real server, and records what happened.

import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import config from "../../../deno.json" with { type: "json" };
import { InputError, messageOf } from "../../base/errors.ts";
import { jobKey } from "../../comfy/cache/cache.ts";
import type { Graph, Job, RunOptions, Server, ServerStats } from "../../comfy/server.ts";
import { inspector, type Need } from "../../recipe/needs.ts";
import { checkServer } from "../check.ts";
import type { Shown } from "../report.ts";
import { type Feature, FEATURES, type Made, type Subject } from "./features.ts";
import { mapTexts, redactor } from "./redact.ts";

/** What to try, and on what. */
export interface TrialOptions {
  readonly subject: Omit<Subject, "folder">;
  readonly features: readonly Feature[];
  /** Keys and logins, which the record must not hold even if a server repeats them. */
  readonly secrets?: readonly string[];
}

/** How one feature fared. */
export interface Finding {
  readonly id: string;
  readonly title: string;
  readonly status: "done" | "failed" | "not run";
  readonly seconds: number;
  readonly error?: string;
  readonly needs?: readonly Need[];
  readonly score?: Shown["score"];
  readonly notes: readonly string[];
  readonly jobs: readonly { label: string; seconds?: number; cached: boolean; graph: Graph }[];
}

/** What `trial.json` holds. No text in it names an address, a folder or a secret. */
export interface TrialRecord {
  readonly version: 1;
  readonly date: string;
  readonly client: { spritereel: string; deno: string; system: string };
  /** Left out if only hosted models were tried, which need no ComfyUI. */
  readonly server?: ServerStats;
  readonly missing: readonly Need[];
  readonly features: readonly Finding[];
}

/** A trial's record, and for each feature its pictures. */
export interface Trial {
  readonly record: TrialRecord;
  readonly pictures: readonly { result?: Made; seen: readonly Seen[] }[];
}

/** The features with these ids, or else all that are free. Paying needs `hosted`, or its id. */
export function chooseFeatures(ids: readonly string[], hosted = false): Feature[] {
  const known = FEATURES.map(({ id }) => id), unknown = ids.find((id) => !known.includes(id));
  if (unknown !== undefined) {
    throw new InputError(`There is no feature "${unknown}". Choose from ${known.join(", ")}.`);
  }
  return FEATURES.filter(({ id, paid }) => ids.includes(id) || (paid ? hosted : !ids.length));
}

/** Runs the features in turn. One that fails does not stop the rest. */
export async function runTrial(
  { subject, features, secrets = [] }: TrialOptions,
  run: RunOptions & { readonly server: Server },
): Promise<Trial> {
  const found = features.every(({ paid }) => paid) ? undefined : await checkServer(run.server, run);
  const items = found ? [...found.nodes, ...found.models] : [];
  const tried = await eachFeature(
    { subject, features },
    (feature, one) => tryOne(feature, one, run),
  );
  const record: TrialRecord = {
    version: 1,
    date: new Date().toISOString().slice(0, 10),
    client: { spritereel: config.version, deno: Deno.version.deno, system: Deno.build.target },
    server: found &&
      { version: found.version, ramFree: found.ramFree, devices: found.devices, v2: found.v2 },
    missing: items.flatMap(({ name, ok, fix }) => !ok && fix ? [{ name, fix }] : []),
    features: tried.map(({ finding }) => finding),
  };
  const urls = (run.server.members ?? [run.server]).flatMap(({ url }) => url || []);
  return { record: mapTexts(record, redactor(urls, secrets)), pictures: tried };
}

/** The first graph of each feature, by its id. It contacts nothing. */
export async function plannedGraphs(options: TrialOptions): Promise<Record<string, Graph>> {
  const graphs = await eachFeature(options, async ({ id, plan }, subject) => {
    const { jobs } = await plan(subject);
    return [id, jobs[0].graph];
  });
  return Object.fromEntries(graphs);
}

async function eachFeature<T>(
  { subject, features }: TrialOptions,
  work: (feature: Feature, subject: Subject) => Promise<T>,
): Promise<T[]> {
  await using scratch = await mkdtempDisposable(join(tmpdir(), "spritereel-trial-"));
  const results: T[] = [], folder = scratch.path;
  for (const feature of features) results.push(await work(feature, { ...subject, folder }));
  return results;
}

async function tryOne(
  { id, title, plan }: Feature,
  subject: Subject,
  run: RunOptions & { readonly server: Server },
): Promise<Trial["pictures"][number] & { finding: Finding }> {
  const byKey = new Map<string, Seen>(), began = performance.now();
  const server = watched(run.server, byKey), lacks = inspector(server, run);
  run.onProgress?.({ step: title, message: `Trying ${id}: ${title}`, note: true });
  let planned: readonly Job[] = [], result: Made | undefined;
  let outcome: Pick<Finding, "status" | "error" | "needs">;
  try {
    const { jobs, make } = await plan(subject);
    planned = jobs;
    const onComfy = jobs.filter(({ order }) => !order);
    const lacking = (await Promise.all(onComfy.map(({ graph }) => lacks(graph)))).flat();
    const needs = [...new Map(lacking.map((need) => [need.name, need])).values()];
    if (!needs.length) result = await make({ ...run, server });
    outcome = result ? { status: "done" } : { status: "not run", needs };
  } catch (error) {
    run.signal?.throwIfAborted();
    outcome = { status: "failed", error: messageOf(error) };
  }
  const seen = [...byKey.values()];
  const sent = seen.map(({ job: { label, graph }, files, seconds }) => (
    { label, seconds, cached: !!files && seconds === undefined, graph }
  ));
  const { score, notes = [] } = result ?? {};
  const finding = { id, title, ...outcome, seconds: secondsSince(began), score, notes, jobs: sent };
  // Where nothing was sent, the report shows what would have been.
  return {
    finding,
    result,
    seen: seen.length ? seen : planned.slice(0, 1).map((job) => ({ job })),
  };
}

/** A job that a feature sent, or found in the cache. */
export interface Seen {
  readonly job: Job;
  /** Its PNG files, if it finished. */
  files?: readonly Uint8Array[];
  /** The time from sending to the last download. A job from the cache has none. */
  seconds?: number;
}

/** A server that notes its jobs in `seen` by their keys, whichever function sends them. */
export function watched(server: Server, seen: Map<string, Seen>): Server {
  return {
    ...server,
    cache: {
      ...server.cache,
      async get(job) {
        const files = await server.cache.get(job), key = jobKey(job);
        if (files && !seen.has(key)) seen.set(key, { job, files });
        return files;
      },
    },
    async run(job, options) {
      const entry: Seen = { job };
      seen.set(jobKey(job), entry);
      const began = performance.now();
      const files = await server.run(job, options);
      Object.assign(entry, { files, seconds: secondsSince(began) });
      return files;
    },
  };
}

/** Seconds since a reading of `performance.now()`, to a tenth. */
function secondsSince(began: number): number {
  return Math.round((performance.now() - began) / 100) / 10;
}
