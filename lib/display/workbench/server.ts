// Serves the workbench on loopback. Any page in the user's browser can send requests there, so each
// needs the token, and must name a loopback host and come from our own origin.

import { Buffer } from "node:buffer";
import { timingSafeEqual } from "node:crypto";
import { join } from "node:path";
import { z } from "zod";
import { digest } from "../../base/digest.ts";
import { InputError, messageOf } from "../../base/errors.ts";
import { parseOptions } from "../../base/options/parse.ts";
import type { Server } from "../../comfy/server.ts";
import type { Root } from "../../commands/root.ts";
import { SCRIPT } from "../built/workbench.ts";
import { pageJson } from "../wording.ts";
import { draftChangesSchema, rigEditSchema } from "./drafts.ts";
import { findRuns, galleryOf, readyRun } from "./gallery.ts";
import { guideDraftOf } from "./guide.ts";
import { filmstripOf, sessionLayers, sheetOf, stateOf, takeCards } from "./page_data.ts";
import { bodyOf, Project } from "./project.ts";
import type { Action } from "./protocol.ts";
import { answerRepair, repairChoices } from "./repair.ts";
import { rigDraftOf } from "./rig.ts";
import { Session } from "./session.ts";

const PAGE = '<!doctype html><html lang="en"><meta charset="utf-8">' +
  '<meta name="viewport" content="width=device-width"><title>spritereel</title>' +
  '<link rel="icon" href="data:,"><body><script src="app.js"></script></html>';
const HEADERS = {
  "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; " +
    "img-src data: blob:; connect-src 'self' data:; base-uri 'none'; form-action 'none'",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};
/** Any port, since a tunnel may forward another one to ours. */
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

const actionSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("edit"), edit: z.looseObject({}) }),
  z.object({ type: z.literal("options"), options: z.looseObject({}) }),
  z.object({ type: z.literal("draft"), drafts: draftChangesSchema }),
  z.object({ type: z.enum(["generate", "cancel", "discard", "dismiss", "undo", "redo", "save"]) }),
  z.object({ type: z.literal("export"), to: z.array(z.string()) }),
  z.object({ type: z.literal("star"), take: z.int(), starred: z.boolean() }),
  z.object({ type: z.literal("restore"), take: z.int() }),
  z.object({ type: z.literal("undrop"), frame: z.int() }),
]);

const guideSchema = z.object({ guide: z.unknown().optional() });
const rigSchema = rigEditSchema.extend({ action: z.string().optional() });

/** What each `GET` of one run answers with. */
const READS: Readonly<Record<string, (session: Session) => Promise<unknown>>> = {
  state: stateOf,
  filmstrip: filmstripOf,
  sheet: sheetOf,
  layers: sessionLayers,
  takes: takeCards,
  repair: repairChoices,
};

/** What each `POST` to one run does, and answers with. */
const POSTS: Readonly<Record<string, (session: Session, body: unknown) => Promise<unknown>>> = {
  async state(session, body) {
    const action = parseOptions(actionSchema, body) as Action;
    await session.act(action, Number(Object(body).seen) || undefined);
    return await stateOf(session);
  },
  guide: (session, body) => guideDraftOf(session, parseOptions(guideSchema, body).guide),
  rig: (session, body) => rigDraftOf(session, parseOptions(rigSchema, body)),
  repair: answerRepair,
};

/** The workbench of a run, or of a folder of runs. */
export class WorkbenchServer {
  readonly url: string;
  /** The run that the page last worked on. */
  latest?: Session;

  /** The opened folder as the user named it, and the guard that keeps every path inside it. */
  readonly #root: string;
  readonly #guard: Root;
  readonly #token = crypto.getRandomValues(new Uint8Array(24)).toHex();
  readonly #http: Deno.HttpServer<Deno.NetAddr>;
  readonly #server?: Server;
  readonly #sessions = new Map<string, Promise<Session>>();
  readonly #closing = new AbortController();
  readonly #project: Project;
  readonly #page: string;

  /** Without a `port`, it takes a free one. The page opens on the runs, unless it is to `start` a character. */
  constructor(root: string, guard: Root, server?: Server, port = 0, start = false) {
    this.#project = new Project(guard, server);
    this.#page = start ? PAGE.replace("<body>", "<body data-start>") : PAGE;
    this.#root = root;
    this.#guard = guard;
    this.#server = server;
    try {
      const options = { hostname: "127.0.0.1", port, onListen() {} };
      this.#http = Deno.serve(options, (request) => this.#answer(request));
    } catch (cause) {
      throw new InputError(`Cannot listen on port ${port}: ${messageOf(cause)}. Choose another.`, {
        cause,
      });
    }

    this.url = `http://127.0.0.1:${this.#http.addr.port}/${this.#token}/`;
  }

  /** The session of a run in the gallery. */
  session(run: string): Promise<Session> {
    if (!this.#sessions.has(run)) {
      const opening = this.#open(run);
      this.#sessions.set(run, opening);
      opening.catch(() => this.#sessions.delete(run));
    }
    return this.#sessions.get(run)!;
  }

  /** Stops every job, and stops listening. */
  async close(): Promise<void> {
    if (this.#closing.signal.aborted) return;
    this.#closing.abort();
    await this.#project.close();
    await this.#http.shutdown();
    await Promise.all([...this.#sessions.values()].map(async (session) => (await session).close()));
  }

  async #open(run: string): Promise<Session> {
    const entry = (await findRuns(this.#root)).find((one) => one.run === run);
    if (!entry) throw new InputError(`There is no run "${run}" in this folder.`);
    await readyRun(this.#guard, entry, this.#server);
    return await Session.open(this.#guard, join(this.#root, run), this.#server);
  }

  async #answer(request: Request): Promise<Response> {
    const url = new URL(request.url);
    const [, token, route] = url.pathname.split("/");
    if (!this.#allows(request, token)) {
      return refusal(403, "Use the address that spritereel printed.");
    }
    if (route === undefined) return Response.redirect(`${url.origin}/${token}/${url.search}`, 307);
    try {
      const ofProject = this.#project.answer(request, route, url.searchParams);
      if (ofProject) return json(await ofProject);
      return await this.#route(request, route, url.searchParams.get("run") ?? "");
    } catch (error) {
      return refusal(error instanceof InputError ? 400 : 500, messageOf(error));
    }
  }

  #allows({ headers }: Request, token: string): boolean {
    const host = headers.get("host") ?? "";
    const origin = headers.get("origin") ?? `http://${host}`;
    const [given, ours] = [token, this.#token].map((text) => Buffer.from(digest(text)));
    return LOOPBACK.test(host) && origin === `http://${host}` && timingSafeEqual(given, ours);
  }

  async #route(request: Request, route: string, run: string): Promise<Response> {
    if (request.method === "POST" && Object.hasOwn(POSTS, route)) {
      const body = await bodyOf(request);
      this.latest = await this.session(run);
      return json(await POSTS[route](this.latest, body));
    }
    if (request.method !== "GET") return refusal(405, "That method is not taken here.");
    if (route === "") return respond(this.#page, "text/html; charset=utf-8");
    if (route === "app.js") return respond(SCRIPT, "text/javascript; charset=utf-8");
    if (route === "runs") return json(await galleryOf(this.#guard, this.#server));
    if (route === "events") return this.#events(await this.session(run));
    if (!Object.hasOwn(READS, route)) return refusal(404, "There is nothing at this address.");
    this.latest = await this.session(run);
    return json(await READS[route](this.latest));
  }

  #events(session: Session): Response {
    const { signal } = this.#closing;
    let stop = (): void => {};
    const stream = new ReadableStream<string>({
      start(controller) {
        const send = async (): Promise<void> => {
          const state = await stateOf(session).catch(() => undefined);
          if (state && session.listeners.has(send)) {
            controller.enqueue(`data: ${pageJson(state)}\n\n`);
          }
        };
        const end = (): void => {
          stop();
          controller.close();
        };
        stop = () => {
          session.listeners.delete(send);
          signal.removeEventListener("abort", end);
        };
        session.listeners.add(send);
        signal.addEventListener("abort", end);
        send();
      },
      cancel: () => stop(),
    });
    return respond(stream.pipeThrough(new TextEncoderStream()), "text/event-stream");
  }
}

function respond(body: BodyInit, type: string, status = 200): Response {
  return new Response(body, { status, headers: { ...HEADERS, "content-type": type } });
}

function json(value: unknown, status?: number): Response {
  return respond(pageJson(value), "application/json", status);
}

function refusal(status: number, error: string): Response {
  return json({ error }, status);
}
