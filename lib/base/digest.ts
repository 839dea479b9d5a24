import { createHash } from "node:crypto";

/** The SHA-256 of the parts joined, in hexadecimal. */
export function digest(...parts: (string | Uint8Array)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part);
  return hash.digest("hex");
}
