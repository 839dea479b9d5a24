import { Buffer } from "node:buffer";

/** A reply, read to its end. */
export interface Reply {
  /** The route that was asked, for messages. */
  readonly route: string;
  readonly status: number;
  readonly bytes: Uint8Array;
}

/** A response's body. `onData` hears of each piece, so that a stall can be told from a slow link. */
export async function readBody({ body }: Response, onData: () => void): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  onData();
  for await (const piece of body ?? []) {
    pieces.push(piece);
    onData();
  }
  return new Uint8Array(Buffer.concat(pieces));
}

/** The JSON object in a reply, or `undefined` if it holds anything else. */
export function parseJson<T>({ bytes }: Reply): T | undefined {
  try {
    const value = JSON.parse(new TextDecoder().decode(bytes));
    return value && typeof value === "object" ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Whether it is HTML, which ComfyUI never sends on the routes that we use. */
export function isPage({ bytes }: Reply): boolean {
  return new TextDecoder().decode(bytes.subarray(0, 4096)).trimStart().startsWith("<");
}

/** Whether a proxy says that it reached ComfyUI and got no answer. 524 is Cloudflare's. */
export function isGatewayTimeout({ status }: Reply): boolean {
  return status === 504 || status === 524;
}

/** Whether a proxy says that ComfyUI is away or busy. 520 to 524 are Cloudflare's. */
export function isAway({ status }: Reply): boolean {
  return [429, 502, 503, 504, 520, 521, 522, 523, 524].includes(status);
}
