import { Buffer, isUtf8 } from "node:buffer";
// Deferred: each is run only when a file needs it, and the detector takes over 100 ms to start.
import defer * as iconv from "iconv-lite";
import defer * as jschardet from "jschardet";

const WESTERN = "windows-1252";
const CYRILLIC = "windows-1251";
/** Japanese, Chinese and Korean, which the detector mixes up in a few words. */
const UNREAD_CODE_PAGES = ["cp932", "gb18030", "big5", "cp949"];

/**
 * A word with no ASCII letter, or three bytes in a row that are not ASCII: Western text hardly has
 * either. The detector is shown these alone. Shown a whole recipe, which is mostly English keys, it
 * takes "бег" for Western and "café" for Cyrillic.
 */
const OTHER_SCRIPT = /[\x80-\xff]{3,}|(?<![a-z])[\xa8-\xff]{2}(?![a-z])/gi;

/**
 * The text in a file that some editor saved: UTF-8, UTF-16 in either order with or without a byte
 * order mark, Windows-1252 or Windows-1251. East Asian code pages come back as U+FFFD.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * assert.equal(decodeText(Uint8Array.of(0x63, 0x61, 0x66, 0xe9)), "café");
 * ```
 */
export function decodeText(bytes: Uint8Array): string {
  const file = Buffer.from(bytes);
  // Every format that we read has ASCII in it, which only UTF-16 pads with zero bytes.
  if (file.includes(0)) return iconv.default.decode(file, "utf-16");
  if (isUtf8(file) || file.indexOf("\ufeff") === 0) return new TextDecoder().decode(file);
  const codePage = codePageOf(file);
  return new TextDecoder([WESTERN, CYRILLIC].includes(codePage) ? codePage : "utf-8").decode(file);
}

function codePageOf(file: Buffer): string {
  const words = file.toString("latin1").match(OTHER_SCRIPT);
  if (!words) return WESTERN;
  const sample = Buffer.from(` ${words.join(" ")} `, "latin1");
  const detectEncodings = [WESTERN, CYRILLIC, ...UNREAD_CODE_PAGES];
  return jschardet.detect(sample, { detectEncodings }).encoding?.toLowerCase() ?? "unknown";
}
