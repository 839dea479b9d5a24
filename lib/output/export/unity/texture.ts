import type { Box, Point } from "../../../image/bitmap.ts";
import { decimal } from "../names.ts";
import { textureSize } from "../sheet.ts";
import { fileId, hexId } from "./ids.ts";
import { lines, meta, scalar } from "./yaml.ts";

/** The same for every export, so that characters keep their sizes beside each other. */
const PIXELS_PER_UNIT = 32;
const CUSTOM_PIVOT = 9;

/** A sprite of a sheet. Its fileID is `fileId(name)`. */
export interface Slice extends Box {
  readonly name: string;
}

/** The .meta file of a picture: one sprite, or one a slice. No filter, mipmaps or compression. */
export function textureMeta(
  guid: string,
  size: Pick<Box, "width" | "height">,
  pivot: Point,
  slices: readonly Slice[] = [],
): string {
  const { width, height } = slices[0] ?? size;
  const foot = `{x: ${decimal(pivot.x / width)}, y: ${decimal(1 - pivot.y / height)}}`;
  const names = lines(
    slices,
    ({ name }) => `  - first:\n      213: ${fileId(name)}\n    second: ${scalar(name)}`,
  );
  const ids = lines(slices, ({ name }) => `      ${scalar(name)}: ${fileId(name)}`);
  const sprites = lines(slices, ({ name, x, y }) =>
    `    - serializedVersion: 2
      name: ${scalar(name)}
      rect:
        serializedVersion: 2
        x: ${x}
        y: ${size.height - y - height}
        width: ${width}
        height: ${height}
      alignment: ${CUSTOM_PIVOT}
      pivot: ${foot}
      border: {x: 0, y: 0, z: 0, w: 0}
      spriteID: ${hexId(guid + name)}
      internalID: ${fileId(name)}`);
  const fields = `
  internalIDToNameTable:${names || " []"}
  serializedVersion: 11
  mipmaps:
    mipMapMode: 0
    enableMipMap: 0
    sRGBTexture: 1
  isReadable: 0
  textureFormat: 1
  maxTextureSize: ${textureSize(size)}
  textureSettings:
    serializedVersion: 2
    filterMode: 0
    aniso: 1
    mipBias: 0
    wrapU: 1
    wrapV: 1
    wrapW: 1
  nPOTScale: 0
  spriteMode: ${slices.length ? 2 : 1}
  spriteExtrude: 1
  spriteMeshType: 0
  alignment: ${CUSTOM_PIVOT}
  spritePivot: ${foot}
  spritePixelsToUnits: ${PIXELS_PER_UNIT}
  spriteBorder: {x: 0, y: 0, z: 0, w: 0}
  spriteGenerateFallbackPhysicsShape: 1
  alphaUsage: 1
  alphaIsTransparency: 1
  spriteTessellationDetail: -1
  textureType: 8
  textureShape: 1
  platformSettings:
  - serializedVersion: 3
    buildTarget: DefaultTexturePlatform
    maxTextureSize: ${textureSize(size)}
    resizeAlgorithm: 0
    textureFormat: -1
    textureCompression: 0
    compressionQuality: 50
    crunchedCompression: 0
    overridden: 0
  spriteSheet:
    serializedVersion: 2
    sprites:${sprites || " []"}
    spriteID: ${hexId(guid)}
    internalID: 0
    nameFileIdTable:${ids || " {}"}`;
  return meta(guid, "TextureImporter", fields);
}
