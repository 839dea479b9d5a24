import { InputError } from "../base/errors.ts";
import type { Rgb } from "./color.ts";

/**
 * Reads colours as people write them: `"255,0,0;#00ff00"`, or a list of such texts and of
 * `[r, g, b]` lists.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * assert.deepEqual(parseColors("255, 0, 0; #0f0"), [[255, 0, 0], [0, 255, 0]]);
 * ```
 */
export function parseColors(value: unknown): Rgb[] {
  if (Array.isArray(value)) {
    const flat = value.length > 0 && value.every((item) => /^\s*\d{1,3}\s*$/.test(String(item)));
    return flat ? [parseColor(value.join())] : value.flatMap((item) => parseColors(item));
  }
  return String(value).split(/[;\n]/).map((part) => part.trim()).filter(Boolean).flatMap((part) =>
    /^((#|0x)?[\da-f]{6}(ff)?|#[\da-f]{3})([\s,]|$)/i.test(part)
      ? part.split(/[\s,]+/).filter(Boolean).map(parseColor)
      : [parseColor(part)]
  );
}

function parseColor(text: string): Rgb {
  const hex = text.match(/^(?:#|0x)?([\da-f]{6})(?:ff)?$/i)?.[1] ??
    text.match(/^#([\da-f]{3})$/i)?.[1].replace(/./g, "$&$&");
  const [r, g, b] = hex
    ? Uint8Array.fromHex(hex)
    : text.match(/^(?:rgb)?\(?\s*(\d+)[\s,]+(\d+)[\s,]+(\d+)\s*\)?$/i)?.slice(1).map(Number) ?? [];
  if (r <= 255 && g <= 255 && b <= 255) return [r, g, b];
  const shown = text.length > 40 ? `${text.slice(0, 40)}…` : text;
  throw new InputError(`has "${shown}", which is no colour: write r,g,b from 0 to 255, or #rrggbb`);
}
