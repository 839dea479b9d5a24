import { Buffer } from "node:buffer";
import { digest } from "../base/digest.ts";

/** Raise it when the layout of an entry or the meaning of a key changes. */
export const CACHE_VERSION = 1;

interface Header {
  version: number;
  key: string;
  /** For people who look into the cache. */
  label: string;
  sizes: number[];
  sha256: string;
}

/** One job's files as a single entry: a line of JSON, then the files end to end. */
export function packEntry(key: string, label: string, files: readonly Uint8Array[]): Uint8Array {
  const sizes = files.map((file) => file.length);
  const header: Header = { version: CACHE_VERSION, key, label, sizes, sha256: digest(...files) };
  return Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), ...files]);
}

/** An entry's first line and where its files start, or `undefined` if that is damaged. */
export function readHeader(entry: Uint8Array): (Header & { start: number }) | undefined {
  try {
    const start = entry.indexOf(0x0a) + 1;
    const header: Header = JSON.parse(new TextDecoder().decode(entry.subarray(0, start)));
    return header.sizes.every(Number.isInteger) ? { ...header, start } : undefined;
  } catch {
    return undefined;
  }
}

/** The files of an entry, or `undefined` if it is damaged or is not the entry for `key`. */
export function unpackEntry(key: string, entry: Uint8Array): Uint8Array[] | undefined {
  const header = readHeader(entry);
  if (header?.version !== CACHE_VERSION || header.key !== key) return undefined;
  let at = header.start;
  const files = header.sizes.map((size) => entry.slice(at, at += size));
  return at === entry.length && header.sha256 === digest(...files) ? files : undefined;
}
