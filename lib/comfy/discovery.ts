import { ServerError } from "../base/errors.ts";
import type { Http } from "./http.ts";
import type { ServerStats } from "./server.ts";

interface SystemStats {
  system?: { comfyui_version?: string; ram_free?: number; ram_total?: number };
  devices?: { name: string; type: string; vram_total?: number }[];
}

/** A choice input is `[[...choices]]` or `["COMBO", { options }]`. */
type InputSchema = [type: string | unknown[], settings?: { options?: unknown[] }];

interface NodeSchema {
  input?: Partial<Record<"required" | "optional", Record<string, InputSchema>>>;
}

/** The server's version, free memory and devices. */
export async function readStats(
  http: Http,
  signal?: AbortSignal,
  timeout?: number,
): Promise<ServerStats> {
  const { system, devices = [] } = await http.json<SystemStats>("/system_stats", {
    signal,
    timeout,
  });
  if (!system) {
    throw new ServerError(`The server at ${http.url} is not ComfyUI. Check the address.`);
  }
  return {
    version: system.comfyui_version ?? "unknown",
    ramFree: system.ram_free ?? 0,
    ramTotal: system.ram_total,
    devices: devices.map(({ name, type, vram_total = 0 }) => ({
      name,
      type,
      vramTotal: vram_total,
    })),
  };
}

/** The choices of each list input of a node type, or `undefined` if the type is missing. */
export async function readChoices(
  http: Http,
  nodeType: string,
  signal?: AbortSignal,
): Promise<Record<string, string[]> | undefined> {
  const path = `/object_info/${encodeURIComponent(nodeType)}`;
  const schemas = await http.json<Record<string, NodeSchema>>(path, { signal });
  if (!Object.hasOwn(schemas, nodeType)) return undefined;
  const { required, optional } = schemas[nodeType].input ?? {};
  const choices: Record<string, string[]> = {};
  for (const [name, [type, settings]] of Object.entries({ ...required, ...optional })) {
    const list = type === "COMBO" ? settings?.options : type;
    if (Array.isArray(list)) choices[name] = list.map(String);
  }
  return choices;
}
