// Deferred, so that a command which reads no text does not load them.
import defer * as chardetng from "chardetng-wasm/dist/chardetng_wasm.js";
import defer * as iconv from "iconv-lite";

/** Of code pages that fit a few letters equally well, the detector takes this domain's: Western. */
const TOP_LEVEL_DOMAIN = "uk";

/**
 * The text in a file that some editor saved, in UTF-8, UTF-16 or a Windows code page.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * assert.equal(decodeText(Uint8Array.of(0x63, 0x61, 0x66, 0xe9, 0x0a)), "café\n");
 * ```
 */
export function decodeText(bytes: Uint8Array): string {
  const detector = chardetng.EncodingDetector.new();
  detector.feed(bytes, true);
  // The detector leaves out UTF-16, the one encoding that has zero bytes.
  const encoding = bytes.includes(0) ? "utf-16" : detector.guess(TOP_LEVEL_DOMAIN, true);
  return iconv.default.decode(bytes, encoding);
}
