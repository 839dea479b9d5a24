import { InputError } from "../base/errors.ts";

/** An sRGB colour: red, green and blue from 0 to 255. */
export type Rgb = readonly [number, number, number];

/** An OKLab colour: lightness from 0 to 1, then the two chroma axes. */
export type Lab = readonly [number, number, number];

function linear(channel: number): number {
  const c = channel / 255;
  return c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4;
}

/** Converts to OKLab, where distance follows what the eye sees. */
export function toLab(color: Rgb): Lab {
  const r = linear(color[0]);
  const g = linear(color[1]);
  const b = linear(color[2]);
  const l = Math.cbrt(0.4122214708 * r + 0.5363325363 * g + 0.0514459929 * b);
  const m = Math.cbrt(0.2119034982 * r + 0.6806995451 * g + 0.1073969566 * b);
  const s = Math.cbrt(0.0883024619 * r + 0.2817188376 * g + 0.6299787005 * b);
  return [
    0.2104542553 * l + 0.793617785 * m - 0.0040720468 * s,
    1.9779984951 * l - 2.428592205 * m + 0.4505937099 * s,
    0.0259040371 * l + 0.7827717662 * m - 0.808675766 * s,
  ];
}

/** The straight-line distance between two colours of the same space. */
export function distance(a: Rgb | Lab, b: Rgb | Lab): number {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);
}

/** Brightness from 0 to 255, as video codecs weigh it. */
export function luma(r: number, g: number, b: number): number {
  return 0.299 * r + 0.587 * g + 0.114 * b;
}

/** A colour as `#rrggbb`. */
export function toHex(color: Rgb): string {
  return `#${Uint8Array.from(color).toHex()}`;
}

/** The colours without repeats, in their first order. */
export function uniqueColors(colors: readonly Rgb[]): Rgb[] {
  return [...new Map(colors.map((color) => [toHex(color), color])).values()];
}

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
