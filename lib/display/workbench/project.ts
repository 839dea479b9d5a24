// The opened folder as a project: its characters, and the requests of the pages that make them.

import { basename, dirname, join, posix } from "node:path";
import { folderName } from "../../apps/batch/items.ts";
import type { Manifest } from "../../apps/batch/manifest.ts";
import type { BatchRecord } from "../../apps/batch/result.ts";
import { InputError } from "../../base/errors.ts";
import { readRecord } from "../../base/files/ledger.ts";
import { parseJson } from "../../base/files/parse_json.ts";
import { isRecord, parseOptions } from "../../base/options/parse.ts";
import type { Server } from "../../comfy/server.ts";
import { isWithin, type Root } from "../../commands/root.ts";
import { Cast } from "./cast.ts";
import { actOn, characterState, workOf } from "./character.ts";
import { findRuns } from "./gallery.ts";
import { batchCost, offerOf } from "./offer.ts";
import type { Creation, CreationQuote, Start } from "./project_protocol.ts";
import { characterFor, creationSchema, inspect, keepUpload, PROJECT } from "./start.ts";

export class Project {
  readonly #casts = new Map<string, Cast>();

  constructor(readonly root: Root, readonly server?: Server) {}

  /** The answer to a request, as project_protocol.ts lists them, or `undefined` for any other. */
  answer(request: Request, route: string, query: URLSearchParams): Promise<unknown> | undefined {
    const at = query.get("at") ?? "";
    const routes: Record<string, () => Promise<unknown>> = {
      "GET start": () => this.#start(),
      "POST upload": async () =>
        keepUpload(this.root, query.get("name") ?? "", await request.bytes()),
      "POST inspect": async () => inspect(this.root, await bodyOf(request)),
      "POST create": async () => this.#create(parseOptions(creationSchema, await bodyOf(request))),
      "GET work": async () => workOf(await this.#castOf(at)),
      "GET character": async () => characterState(await this.#castOf(at), posix.basename(at)),
      "POST character": async () => {
        await actOn(await this.#castOf(at), posix.basename(at), await bodyOf(request));
        return await routes["GET character"]();
      },
    };
    return routes[`${request.method} ${route}`]?.();
  }

  /** Stops every batch. */
  async close(): Promise<void> {
    await Promise.all([...this.#casts.values()].map((cast) => cast.close()));
  }

  /** The cast of a character's folder. */
  async #castOf(at: string): Promise<Cast> {
    const batch = posix.dirname(at), out = await this.root.locate(batch);
    const record = await readRecord(
      dirname(await this.root.locate(join(batch, "batch.json"))),
      "batch.json",
    ) as BatchRecord | undefined;
    const file = typeof record?.manifest === "string"
      ? join(out, record.manifest)
      : batch === PROJECT.out && join(this.root.path, PROJECT.manifest);
    if (!file) {
      throw new InputError(
        `${batch} does not say which manifest it is from. Run its batch once more.`,
      );
    }
    if (!isWithin(this.root.path, file)) {
      throw new InputError(
        `Its manifest, ${
          basename(file)
        }, is outside this folder. To change the character, open a folder that holds both.`,
      );
    }
    const manifest = await this.root.locate(file);
    return this.#casts.getOrInsertComputed(
      `${manifest}\n${out}`,
      () => new Cast(this.root, manifest, out, this.server),
    );
  }

  async #start(): Promise<Start> {
    const groups = new Set((await findRuns(this.root.path)).flatMap(({ group }) => group ?? []));
    // A character whose first batch has not ended has no run yet.
    const begun = await this.#castOf(`${PROJECT.out}/new`).then((cast) => cast.items()).catch(
      () => [],
    );
    for (const { folder } of begun) groups.add(posix.join(PROJECT.out, posix.dirname(folder)));
    const characters = [];
    for (const at of groups) {
      if (await this.#castOf(at).catch(() => undefined)) {
        characters.push({ at, name: posix.basename(at) });
      }
    }
    return { title: basename(this.root.path), characters, ...offerOf(this.server) };
  }

  async #create(creation: Creation): Promise<CreationQuote> {
    const { name, go } = creation,
      at = `${PROJECT.out}/${folderName(name)}`,
      cast = await this.#castOf(at);
    const { characters } = parseJson(await cast.text(), PROJECT.manifest) as Manifest;
    if (!isRecord(characters)) {
      throw new InputError(
        `${PROJECT.manifest} in this folder is no manifest. Rename it, or open another folder.`,
      );
    }
    if (Object.hasOwn(characters, name)) {
      throw new InputError(`There is a character called ${name} already. Choose another name.`);
    }
    const change = await characterFor(this.root, creation),
      cost = batchCost(await cast.quote(name, change));
    if (go) await cast.amend(name, change, true);
    return { at, cost };
  }
}

/** A request's JSON. What cannot be read is `undefined`, which each schema refuses in its own words. */
export function bodyOf(request: Request): Promise<unknown> {
  return request.json().catch(() => undefined);
}
