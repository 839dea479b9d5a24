import { sum } from "../../../base/numbers.ts";
import type { Reel } from "../../../image/reel.ts";
import { decimal } from "../names.ts";
import { asset, lines, MAIN, object, scalar } from "./yaml.ts";

/** Seconds within which two times are the same. */
const INSTANT = 1e-4;

/** The frame rate of even frames; for uneven ones, a rate whose sample is no longer than any. */
export function sampleRate(durations: readonly number[]): number {
  const shortest = Math.min(...durations), rate = Number((1000 / shortest).toFixed(3));
  const even = Math.max(...durations) - shortest < INSTANT * 1000;
  return even ? rate : Math.max(60, Math.ceil(rate));
}

/** An AnimationClip that shows `sprites`, one reference a frame, in a SpriteRenderer. */
export function clipAsset(
  { durations, loop }: Reel,
  { name, sprites, rate }: { name: string; sprites: readonly string[]; rate: number },
): string {
  const keys = sprites.map((sprite, i) => ({ sprite, time: sum(durations.slice(0, i)) / 1000 }));
  // Unity ends a clip one sample after its last key, so a longer last frame needs a second key.
  const total = sum(durations) / 1000, last = keys.at(-1)!, closing = total - 1 / rate;
  if (closing > last.time + INSTANT) keys.push({ ...last, time: closing });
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
