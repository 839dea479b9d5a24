import defer * as rust from "@napi-rs/image";
import { type Bitmap, createBitmap } from "./bitmap.ts";
import { checkPixels } from "./sniff.ts";

/** The size of the OS/2 header, which states the picture's size in shorter fields. */
const OS2_HEADER = 12;

/** The size that a BMP's header states. `rows` is below 0 if they are stored from the top. */
export function bmpSize(bytes: Uint8Array): { width: number; height: number; rows: number } {
  const header = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const isOs2 = header.getInt32(14, true) === OS2_HEADER;
  const width = isOs2 ? header.getUint16(18, true) : header.getInt32(18, true);
  const rows = isOs2 ? header.getUint16(20, true) : header.getInt32(22, true);
  return { width, height: Math.abs(rows), rows };
}

/** Decodes a BMP, which sharp does not read. fast-bmp refuses 4 and 16 bits, RLE and top-down. */
export function decodeBmp(bytes: Uint8Array, name: string): Bitmap {
  const header = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const isOs2 = header.getInt32(14, true) === OS2_HEADER, { width, height, rows } = bmpSize(bytes);
  checkPixels(name, width, height);
  const decoded = new rust.Transformer(bytes).rawPixelsSync();

  const image = createBitmap(width, height);
  const count = width * image.height;
  const channels = decoded.length / count;
  // Pillow and ffmpeg put alpha in the byte that a plain 32-bit BMP calls unused.
  const hasSpareByte = !isOs2 && header.getUint16(28, true) === 32 && !header.getInt32(30, true);
  const stored = bytes.subarray(header.getInt32(10, true));
  for (let i = 0; i < count; i++) {
    const storedRow = rows < 0 ? Math.floor(i / width) : rows - 1 - Math.floor(i / width);
    image.data.set(decoded.subarray(i * channels, (i + 1) * channels), i * 4);
    if (hasSpareByte) image.data[i * 4 + 3] = stored[(storedRow * width + i % width) * 4 + 3];
  }
  // A file without alpha is opaque, and so is one whose alpha is all 0.
  if (!image.data.some((value, at) => at % 4 === 3 && value)) {
    for (let i = 0; i < count; i++) image.data[i * 4 + 3] = 255;
  }
  return image;
}
