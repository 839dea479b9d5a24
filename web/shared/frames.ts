/// <reference lib="dom" />
import { useEffect, useRef, useState } from "preact/hooks";

/** A decoded picture: a canvas to draw it from, and its pixels to read. */
export interface Frame {
  readonly canvas: HTMLCanvasElement;
  readonly pixels: ImageData;
}

/** The frames of an animation, decoded. The earlier ones stay until the new ones are ready. */
export function useFrames({ frames }: { readonly frames: readonly string[] }): readonly Frame[] {
  return usePictures(frames) as readonly Frame[];
}

/** Like `useFrames`, for a list with gaps. Only pictures that changed are decoded again. */
export function usePictures(urls: readonly (string | null)[] = NONE): readonly (Frame | null)[] {
  const [frames, setFrames] = useState<readonly (Frame | null)[]>([]);
  const known = useRef(new Map<string | null, Promise<Frame> | null>());
  useEffect(() => {
    let wanted = true;
    const pending = urls.map((url) => url === null ? null : known.current.get(url) ?? decode(url));
    known.current = new Map(urls.map((url, i) => [url, pending[i]]));
    Promise.all(pending).then((decoded) => {
      if (!wanted) return;
      const same = (old: typeof frames) =>
        old.length === decoded.length && old.every((frame, i) => frame === decoded[i]);
      setFrames((old) => same(old) ? old : decoded);
    });
    return () => wanted = false;
  }, [urls]);
  return frames;
}

const NONE: readonly string[] = [];

async function decode(url: string): Promise<Frame> {
  const image = new Image();
  // Unlike `decode()`, loading has no limit on how many pictures it takes at once.
  await new Promise((resolve, reject) => {
    image.onload = resolve;
    image.onerror = reject;
    image.src = url;
  });
  const context = blankCanvas(image.width, image.height);
  context.drawImage(image, 0, 0);
  return { canvas: context.canvas, pixels: context.getImageData(0, 0, image.width, image.height) };
}

/** A canvas that is not on the page. */
export function blankCanvas(width: number, height: number): CanvasRenderingContext2D {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return canvas.getContext("2d", { willReadFrequently: true })!;
}

/** A pixel as `#rrggbb`, or `null` if it is transparent or outside the frame. */
export function colorAt({ pixels }: Frame, x: number, y: number): string | null {
  if (x < 0 || y < 0 || x >= pixels.width || y >= pixels.height) return null;
  const at = (y * pixels.width + x) * 4;
  const [red, green, blue, alpha] = pixels.data.subarray(at, at + 4);
  return alpha ? `#${(red << 16 | green << 8 | blue).toString(16).padStart(6, "0")}` : null;
}

/** Where a frame has a colour, each as `y * width + x`. */
export function pixelsOfColor({ pixels: { data } }: Frame, color: string): number[] {
  const wanted = parseInt(color.slice(1), 16);
  const found: number[] = [];
  for (let at = 0; at < data.length; at += 4) {
    const rgb = data[at] << 16 | data[at + 1] << 8 | data[at + 2];
    if (data[at + 3] && rgb === wanted) found.push(at / 4);
  }
  return found;
}
