// The text of each kind of Unity asset: clip, controller, prefab and a picture's import settings.
import { sum } from "../../../base/numbers.ts";
import type { Box, Point } from "../../../image/bitmap.ts";
import type { Reel } from "../../../image/reel.ts";
import { decimal } from "../names.ts";
import { textureSize } from "../sheet.ts";
import { asset, fileId, hexId, lines, MAIN, meta, object, scalar } from "./yaml.ts";

/** Seconds within which two times are the same. */
const SAME_TIME_SECONDS = 1e-4;

/** The frame rate of even frames; for uneven ones, a rate whose sample is no longer than any. */
export function sampleRate(durations: readonly number[]): number {
  const shortest = Math.min(...durations);
  const rate = Number((1000 / shortest).toFixed(3));
  const even = Math.max(...durations) - shortest < SAME_TIME_SECONDS * 1000;
  return even ? rate : Math.max(60, Math.ceil(rate));
}

/** An AnimationClip that shows `sprites`, one reference a frame, in a SpriteRenderer. */
export function clipAsset(
  { durations, loop }: Reel,
  { name, sprites, rate }: { name: string; sprites: readonly string[]; rate: number },
): string {
  const keys = sprites.map((sprite, i) => ({ sprite, time: sum(durations.slice(0, i)) / 1000 }));
  // Unity ends a clip one sample after its last key, so a longer last frame needs a second key.
  const total = sum(durations) / 1000;
  const last = keys.at(-1)!;
  const closing = total - 1 / rate;
  if (closing > last.time + SAME_TIME_SECONDS) keys.push({ ...last, time: closing });
  const curve = lines(
    keys,
    (key) => `    - time: ${decimal(key.time)}\n      value: ${key.sprite}`,
  );
  const fields = `
  m_Name: ${scalar(name)}
  serializedVersion: 6
  m_Legacy: 0
  m_Compressed: 0
  m_UseHighQualityCurve: 1
  m_RotationCurves: []
  m_CompressedRotationCurves: []
  m_EulerCurves: []
  m_PositionCurves: []
  m_ScaleCurves: []
  m_FloatCurves: []
  m_PPtrCurves:
  - curve:${curve}
    attribute: m_Sprite
    path: ${""}
    classID: 212
    script: {fileID: 0}
  m_SampleRate: ${decimal(rate)}
  m_WrapMode: 0
  m_Bounds:
    m_Center: {x: 0, y: 0, z: 0}
    m_Extent: {x: 0, y: 0, z: 0}
  m_ClipBindingConstant:
    genericBindings:
    - serializedVersion: 2
      path: 0
      attribute: 0
      script: {fileID: 0}
      typeID: 212
      customType: 23
      isPPtrCurve: 1
    pptrCurveMapping:${lines(keys, ({ sprite }) => `    - ${sprite}`)}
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
  m_Events: []`;
  return asset(object("AnimationClip", MAIN.clip, fields));
}

/** fileIDs inside a controller and a prefab, which only have to be unique in their file. */
const STATE_MACHINE = 110700000;
const ROOT = 100000;
const TRANSFORM = 400000;
const RENDERER = 21200000;
const ANIMATOR = 9500000;

/** A state, and the reference to the clip that it plays. */
interface State {
  readonly name: string;
  readonly clip: string;
}

/** An AnimatorController of unconnected states, of which the first plays on its own. */
export function controllerAsset(name: string, states: readonly State[]): string {
  const controller = `
  m_Name: ${scalar(name)}
  serializedVersion: 5
  m_AnimatorParameters: []
  m_AnimatorLayers:
  - serializedVersion: 5
    m_Name: Base Layer
    m_StateMachine: {fileID: ${STATE_MACHINE}}
    m_Mask: {fileID: 0}
    m_Motions: []
    m_Behaviours: []
    m_BlendingMode: 0
    m_SyncedLayerIndex: -1
    m_DefaultWeight: 0
    m_IKPass: 0
    m_SyncedLayerAffectsTiming: 0
    m_Controller: {fileID: ${MAIN.controller}}`;
  const children = lines(states, ({ name }, i) =>
    `  - serializedVersion: 1
    m_State: {fileID: ${fileId(name)}}
    m_Position: {x: 300, y: ${120 + 60 * i}, z: 0}`);
  const machine = `
  serializedVersion: 5
  m_Name: Base Layer
  m_ChildStates:${children}
  m_ChildStateMachines: []
  m_AnyStateTransitions: []
  m_EntryTransitions: []
  m_StateMachineTransitions: {}
  m_StateMachineBehaviours: []
  m_AnyStatePosition: {x: 50, y: 20, z: 0}
  m_EntryPosition: {x: 50, y: 120, z: 0}
  m_ExitPosition: {x: 800, y: 120, z: 0}
  m_ParentStateMachinePosition: {x: 800, y: 20, z: 0}
  m_DefaultState: {fileID: ${fileId(states[0].name)}}`;
  return asset(
    object("AnimatorController", MAIN.controller, controller),
    object("AnimatorStateMachine", STATE_MACHINE, machine),
    ...states.map(stateObject),
  );
}

function stateObject({ name, clip }: State): string {
  const fields = `
  serializedVersion: 5
  m_Name: ${scalar(name)}
  m_Speed: 1
  m_CycleOffset: 0
  m_Transitions: []
  m_StateMachineBehaviours: []
  m_Position: {x: 50, y: 50, z: 0}
  m_WriteDefaultValues: 1
  m_Motion: ${clip}`;
  return object("AnimatorState", fileId(name), fields);
}

/** Sprites-Default, which every project has. */
const MATERIAL = "{fileID: 10754, guid: 0000000000000000f000000000000000, type: 0}";

/** A prefab that shows a sprite and plays a controller, both given as references. */
export function prefabAsset(name: string, sprite: string, controller: string): string {
  const components = [TRANSFORM, RENDERER, ANIMATOR];
  const root = `
  serializedVersion: 6
  m_Component:${lines(components, (id) => `  - component: {fileID: ${id}}`)}
  m_Layer: 0
  m_Name: ${scalar(name)}
  m_TagString: Untagged
  m_IsActive: 1`;
  const transform = `
  m_GameObject: {fileID: ${ROOT}}
  m_LocalRotation: {x: 0, y: 0, z: 0, w: 1}
  m_LocalPosition: {x: 0, y: 0, z: 0}
  m_LocalScale: {x: 1, y: 1, z: 1}
  m_Children: []
  m_Father: {fileID: 0}`;
  const renderer = `
  m_GameObject: {fileID: ${ROOT}}
  m_Enabled: 1
  m_CastShadows: 0
  m_ReceiveShadows: 0
  m_Materials:
  - ${MATERIAL}
  m_SortingLayerID: 0
  m_SortingOrder: 0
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
  return asset(
    object("GameObject", ROOT, root),
    object("Transform", TRANSFORM, transform),
    object("SpriteRenderer", RENDERER, renderer),
    object("Animator", ANIMATOR, animator),
  );
}

/** The same for every export, so that characters keep their sizes beside each other. */
const PIXELS_PER_UNIT = 32;
/** The `alignment` that makes Unity use the given pivot. */
const CUSTOM_PIVOT = 9;

/** A sprite of a sheet. Its fileID is `fileId(name)`. */
interface Slice extends Box {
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
