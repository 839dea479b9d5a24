// The text of Unity's assets: clip, prefab and a picture's import settings.

import { crc32 } from "node:zlib";
import { sum } from "../../base/numbers.ts";
import type { Box, Point } from "../../image/bitmap.ts";
import type { Reel } from "../../image/reel.ts";
import { decimal } from "../names.ts";
import { type Cell, textureSize } from "../sheet.ts";
import {
  angleCurves,
  childId,
  childObjects,
  colliderCurves,
  eventList,
  type Part,
  pointPath,
  positionCurves,
} from "./gameplay.ts";
import {
  asset,
  fileId,
  gameObject,
  hexId,
  lines,
  MAIN,
  meta,
  object,
  PIXELS_PER_UNIT,
  scalar,
  transformObject,
} from "./yaml.ts";

/** Seconds within which two times are the same. */
const SAME_TIME_SECONDS = 1e-4;

/** The frame rate of even frames; for uneven ones, a rate whose sample is no longer than any. */
export function sampleRate(durations: readonly number[]): number {
  const shortest = Math.min(...durations);
  const rate = Number((1000 / shortest).toFixed(3));
  const even = Math.max(...durations) - shortest < SAME_TIME_SECONDS * 1000;
  return even ? rate : Math.max(60, Math.ceil(rate));
}

/** What a clip has besides its reel. */
interface Clip {
  readonly name: string;
  readonly sprites: readonly string[];
  readonly rate: number;
  /** The children of the prefab that it moves. */
  readonly parts?: readonly Part[];
  readonly points?: readonly string[];
  readonly layers?: readonly ChildLayer[];
}

/** A child of the prefab that shows a layer, `order` places in front of the body. */
interface ChildLayer {
  readonly path: string;
  readonly order: number;
  readonly visible: boolean;
  readonly sprites: readonly string[];
}

/** An AnimationClip that shows `sprites`, one reference a frame, in a SpriteRenderer. */
export function clipAsset(
  reel: Reel,
  { name, sprites, rate, parts = [], points = [], layers = [] }: Clip,
): string {
  const { durations, loop } = reel;
  const keys = durations.map((_, frame) => ({
    frame,
    time: sum(durations.slice(0, frame)) / 1000,
  }));
  // Unity ends a clip one sample after its last key, so a longer last frame needs a second key.
  const total = sum(durations) / 1000;
  const last = keys.at(-1)!;
  const closing = total - 1 / rate;
  if (closing > last.time + SAME_TIME_SECONDS) keys.push({ ...last, time: closing });
  const renderers = [{ path: "", sprites }, ...layers];
  const curves = lines(
    renderers,
    ({ path, sprites }) =>
      `  - curve:${
        lines(
          keys,
          ({ frame, time }) => `    - time: ${decimal(time)}\n      value: ${sprites[frame]}`,
        )
      }
    attribute: m_Sprite
    path: ${path && scalar(path)}
    classID: 212
    script: {fileID: 0}`,
  );
  const bindings = lines(renderers, ({ path }) =>
    `    - serializedVersion: 2
      path: ${crc32(path)}
      attribute: 0
      script: {fileID: 0}
      typeID: 212
      customType: 23
      isPPtrCurve: 1`);
  const mapping = renderers.flatMap(({ sprites }) => keys.map(({ frame }) => sprites[frame]));
  const fields = `
  m_Name: ${scalar(name)}
  serializedVersion: 6
  m_Legacy: 0
  m_Compressed: 0
  m_UseHighQualityCurve: 1
  m_RotationCurves: []
  m_CompressedRotationCurves: []
  m_EulerCurves:${angleCurves(reel, points)}
  m_PositionCurves:${positionCurves(reel, parts, points)}
  m_ScaleCurves: []
  m_FloatCurves:${colliderCurves(reel, parts)}
  m_PPtrCurves:${curves}
  m_SampleRate: ${decimal(rate)}
  m_WrapMode: 0
  m_Bounds:
    m_Center: {x: 0, y: 0, z: 0}
    m_Extent: {x: 0, y: 0, z: 0}
  m_ClipBindingConstant:
    genericBindings:${bindings}
    pptrCurveMapping:${lines(mapping, (sprite) => `    - ${sprite}`)}
  m_AnimationClipSettings:
    serializedVersion: 2
    m_AdditiveReferencePoseClip: {fileID: 0}
    m_AdditiveReferencePoseTime: 0
    m_StartTime: 0
    m_StopTime: ${decimal(total)}
    m_LoopTime: ${Number(loop)}
    m_LoopBlend: 0
    m_KeepOriginalPositionY: 1
  m_EditorCurves: []
  m_EulerEditorCurves: []
  m_HasGenericRootTransform: 0
  m_HasMotionFloatCurves: 0
  m_Events:${eventList(reel)}`;
  return asset(object("AnimationClip", MAIN.clip, fields));
}

/** fileIDs inside a prefab, which only have to be unique in their file. */
const ROOT = 100000;
const TRANSFORM = 400000;
const RENDERER = 21200000;
const ANIMATOR = 9500000;

const RIGIDBODY = 5000000;

/**
 * Unity sends trigger events only if one side has a body. This one is kinematic, so it does not
 * fall; it never sleeps, and it meets static and other kinematic bodies too.
 */
const KINEMATIC = `
  serializedVersion: 4
  m_GameObject: {fileID: ${ROOT}}
  m_BodyType: 1
  m_Simulated: 1
  m_UseFullKinematicContacts: 1
  m_Mass: 1
  m_GravityScale: 1
  m_SleepingMode: 0
  m_Constraints: 4`;

/**
 * The material of each prefab, by the end of its name. Every project has Sprites-Default, which
 * ignores 2D lights. Sprite-Lit-Default takes them, but exists only in the Universal Render Pipeline.
 */
export const MATERIALS = {
  "prefab": "{fileID: 10754, guid: 0000000000000000f000000000000000, type: 0}",
  "lit.prefab": "{fileID: 2100000, guid: a97c105638bdf8b4a8650670310a4cd3, type: 2}",
};

/** A prefab that shows a sprite and plays a controller, both given as references. */
export function prefabAsset(
  name: string,
  sprite: string,
  controller: string,
  material: string,
  { parts, points, layers, first }: Required<Pick<Clip, "parts" | "points" | "layers">> & {
    first: Reel;
  },
): string {
  const renderer = (owner: number, sprite: string, order = 0, visible = true): string => `
  m_GameObject: {fileID: ${owner}}
  m_Enabled: ${Number(visible)}
  m_CastShadows: 0
  m_ReceiveShadows: 0
  m_Materials:
  - ${material}
  m_SortingLayerID: 0
  m_SortingOrder: ${order}
  m_Sprite: ${sprite}
  m_Color: {r: 1, g: 1, b: 1, a: 1}
  m_FlipX: 0
  m_FlipY: 0
  m_DrawMode: 0
  m_WasSpriteAssigned: 1
  m_SpriteSortPoint: 1`;
  const animator = `
  serializedVersion: 3
  m_GameObject: {fileID: ${ROOT}}
  m_Enabled: 1
  m_Avatar: {fileID: 0}
  m_Controller: ${controller}
  m_CullingMode: 0
  m_UpdateMode: 0
  m_ApplyRootMotion: 0
  m_HasTransformHierarchy: 1
  m_AllowConstantClipSamplingOptimization: 1`;
  const bodies = parts.includes("body") ? [RIGIDBODY] : [];
  return asset(
    gameObject(ROOT, name, [TRANSFORM, RENDERER, ANIMATOR, ...bodies]),
    transformObject(
      TRANSFORM,
      ROOT,
      0,
      [...parts, ...points.map(pointPath), ...layers.map(({ path }) => path)].map(childId),
    ),
    object("SpriteRenderer", RENDERER, renderer(ROOT, sprite)),
    object("Animator", ANIMATOR, animator),
    ...bodies.map((id) => object("Rigidbody2D", id, KINEMATIC)),
    ...parts.flatMap((part) => childObjects(part, first, TRANSFORM)),
    ...points.map(pointPath).flatMap((path) => [
      gameObject(fileId(path), path, [childId(path)]),
      transformObject(childId(path), fileId(path), TRANSFORM),
    ]),
    ...layers.flatMap(({ path, sprites, order, visible }) => [
      gameObject(fileId(path), path, [childId(path), fileId(`${path} renderer`)]),
      transformObject(childId(path), fileId(path), TRANSFORM),
      object(
        "SpriteRenderer",
        fileId(`${path} renderer`),
        renderer(fileId(path), sprites[0], order, visible),
      ),
    ]),
  );
}

/** The `alignment` that makes Unity use the given pivot. */
const CUSTOM_PIVOT = 9;

/** A sprite of a sheet. Its fileID is `fileId(name)`. */
interface Slice extends Cell {
  readonly name: string;
}

/** The .meta file of a picture: one sprite, or one a slice. No filter, mipmaps or compression. */
export function textureMeta(
  guid: string,
  size: Pick<Box, "width" | "height">,
  pivot: Point,
  slices: readonly Slice[] = [],
): string {
  // A trimmed sprite stays in its place through a pivot of its own, which may lie outside it.
  const footIn = ({ width, height, cut }: Omit<Cell, "x" | "y">): string =>
    `{x: ${decimal((pivot.x - cut.x) / width)}, y: ${decimal(1 - (pivot.y - cut.y) / height)}}`;
  const foot = footIn(slices[0] ?? { ...size, cut: { x: 0, y: 0 } });
  const names = lines(
    slices,
    ({ name }) => `  - first:\n      213: ${fileId(name)}\n    second: ${scalar(name)}`,
  );
  const ids = lines(slices, ({ name }) => `      ${scalar(name)}: ${fileId(name)}`);
  const sprites = lines(slices, ({ name, x, y, width, height, cut }) =>
    `    - serializedVersion: 2
      name: ${scalar(name)}
      rect:
        serializedVersion: 2
        x: ${x}
        y: ${size.height - y - height}
        width: ${width}
        height: ${height}
      alignment: ${CUSTOM_PIVOT}
      pivot: ${footIn({ width, height, cut })}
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
