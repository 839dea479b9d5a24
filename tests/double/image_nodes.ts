import { apngHeader, decodeApng } from "../../lib/image/apng.ts";
import {
  type Bitmap,
  colorsOf,
  createBitmap,
  packedPixels,
  unpackColor,
} from "../../lib/image/bitmap.ts";
import { decodeImage, encodePng } from "../../lib/image/codec.ts";
import { resizeNearest } from "../../lib/image/resize.ts";
import { batches, type Context, type NodeTable } from "./node.ts";
import { refine } from "./stand_ins.ts";

type Size = { width: number; height: number };

/** Resizes by nearest neighbour, whatever method the graph names. */
export function fit(image: Bitmap, { width, height }: Size): Bitmap {
  const same = image.width === width && image.height === height;
  return same ? image : resizeNearest(image, width, height);
}

function join(images: Bitmap[]): Bitmap[] {
  return images.map((image) => fit(image, images[0]));
}

async function save(images: Bitmap[], path: string, type: string, context: Context): Promise<void> {
  const folders = path.split("/"), stem = folders.pop(), subfolder = folders.join("/");
  const distinct = [...new Set(images)], encoded = await Promise.all(distinct.map(encodePng));
  let count = [...context.files.keys()].filter((key) => key.startsWith(`${type}/${path}_`)).length;
  for (const image of images) {
    const filename = `${stem}_${String(++count).padStart(5, "0")}_.png`;
    context.files.set([type, ...folders, filename].join("/"), encoded[distinct.indexOf(image)]);
    context.show({ filename, subfolder, type });
  }
}

/** The nodes that need no model. An IMAGE is a batch of opaque bitmaps. */
export const IMAGE_NODES: NodeTable = {
  async LoadImage({ image }: { image: string }, { files }) {
    const bytes = files.get(`input/${image}`)!,
      decode = (png: Uint8Array) => decodeImage(png, image);
    const frames = apngHeader(bytes)
      ? (await decodeApng(bytes, decode)).frames
      : [await decode(bytes)];
    // Alpha is dropped without compositing, so hidden colours show.
    const opaque = frames.map(({ width, height, data }) => {
      const copy = new Uint8Array(data);
      for (let i = 3; i < copy.length; i += 4) copy[i] = 255;
      return { width, height, data: copy };
    });
    return [opaque, null];
  },
  async SaveImage(inputs: { images: Bitmap[]; filename_prefix: string }, context) {
    await save(inputs.images, inputs.filename_prefix, "output", context);
    return [inputs.images];
  },
  async PreviewImage({ images }: { images: Bitmap[] }, context) {
    await save(images, "ComfyUI_temp", "temp", context);
    return [images];
  },
  EmptyImage({ width, height, batch_size, color }: Size & { batch_size: number; color: number }) {
    const image = createBitmap(width, height, [color >> 16, color >> 8 & 255, color & 255]);
    return [Array(batch_size).fill(image)];
  },
  ImageScale({ image, width, height }: Size & { image: Bitmap[] }) {
    const scale = width / image[0].width || height / image[0].height || 1;
    width ||= Math.round(image[0].width * scale);
    height ||= Math.round(image[0].height * scale);
    return [image.map((one) => fit(one, { width, height }))];
  },
  ImageBatch: ({ image1, image2 }: Record<string, Bitmap[]>) => [join([...image1, ...image2])],
  BatchImagesNode: (inputs: Record<string, Bitmap[]>) => [join(Object.values(inputs).flat())],
  RepeatImageBatch: ({ image, amount }: { image: Bitmap[]; amount: number }) => [
    Array(amount).fill(image).flat(),
  ],
  ImageFromBatch(inputs: { image: Bitmap[]; batch_index: number; length: number }) {
    const { image, batch_index, length } = inputs;
    return [image.slice(Math.min(batch_index, image.length - 1)).slice(0, length)];
  },
  RebatchImages: ({ images, batch_size }: { images: Bitmap[][]; batch_size: number[] }) => [
    batches(images.flat(), batch_size[0]),
  ],
  MiniMaxH3PixelArtRefiner(
    inputs: Size & {
      image: Bitmap[];
      colors: number;
      scale_to_original: boolean;
      preserve_generated_background: boolean;
      palette_image?: Bitmap[];
    },
  ) {
    const { image, palette_image } = inputs;
    const palette = palette_image && colorsOf(...palette_image);
    if (inputs.preserve_generated_background) palette?.push(unpackColor(packedPixels(image[0])[0]));
    const small = refine(image, inputs, palette);
    return [inputs.scale_to_original ? small.map((one) => fit(one, image[0])) : small];
  },
};
