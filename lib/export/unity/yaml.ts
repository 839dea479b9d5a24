// Unity reads only its own dialect of YAML, so these files follow its layout to the letter.
import { digest } from "../../base/digest.ts";

/** The class id of each object that an export holds. */
const CLASSES = {
  GameObject: 1,
  Transform: 4,
  Rigidbody2D: 50,
  BoxCollider2D: 61,
  AnimationClip: 74,
  AnimatorController: 91,
  Animator: 95,
  BlendTree: 206,
  SpriteRenderer: 212,
  AnimatorState: 1102,
  AnimatorStateMachine: 1107,
};

/** The fileIDs that Unity gives the main object of a file. */
export const MAIN = { clip: 7400000, controller: 9100000, sprite: 21300000 };

/** The same for every export, so that characters keep their sizes beside each other. */
export const PIXELS_PER_UNIT = 32;

/** A file of objects. */
export function asset(...objects: string[]): string {
  return `%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n${objects.join("")}`;
}

/** One object. `fields` begins with a line break and is indented by two spaces. */
export function object(type: keyof typeof CLASSES, id: number, fields: string): string {
  return `--- !u!${CLASSES[type]} &${id}
${type}:
  m_ObjectHideFlags: ${/^(AnimatorState|BlendTree)/.test(type) ? 1 : 0}
  m_CorrespondingSourceObject: {fileID: 0}
  m_PrefabInstance: {fileID: 0}
  m_PrefabAsset: {fileID: 0}${fields}
`;
}

/** A GameObject, with the fileIDs of its components. */
export function gameObject(id: number, name: string, components: readonly number[]): string {
  const fields = `
  serializedVersion: 6
  m_Component:${lines(components, (id) => `  - component: {fileID: ${id}}`)}
  m_Layer: 0
  m_Name: ${scalar(name)}
  m_TagString: Untagged
  m_IsActive: 1`;
  return object("GameObject", id, fields);
}

/** The Transform of the GameObject `owner`, at the origin of its `father`. */
export function transformObject(
  id: number,
  owner: number,
  father: number,
  children: readonly number[] = [],
): string {
  const fields = `
  m_GameObject: {fileID: ${owner}}
  m_LocalRotation: {x: 0, y: 0, z: 0, w: 1}
  m_LocalPosition: {x: 0, y: 0, z: 0}
  m_LocalScale: {x: 1, y: 1, z: 1}
  m_Children:${lines(children, (child) => `  - {fileID: ${child}}`) || " []"}
  m_Father: {fileID: ${father}}`;
  return object("Transform", id, fields);
}

/** A .meta file. `fields` is as for `object`. */
export function meta(guid: string, importer: string, fields = ""): string {
  return `fileFormatVersion: 2
guid: ${guid}
${importer}:
  externalObjects: {}${fields}
`;
}

/** The .meta file of a clip or a controller. */
export function nativeMeta(guid: string, main: number): string {
  return meta(guid, "NativeFormatImporter", `\n  mainObjectFileID: ${main}`);
}

/** A reference to a sprite of an imported picture. */
export function spriteRef(guid: string, id: number): string {
  return `{fileID: ${id}, guid: ${guid}, type: 3}`;
}

/** A reference to a clip or a controller. */
export function nativeRef(guid: string, id: number): string {
  return `{fileID: ${id}, guid: ${guid}, type: 2}`;
}

/** A name as a scalar: plain where that cannot be misread, else quoted in ASCII. */
export function scalar(name: string): string {
  if (/^[a-z][\w-]*$/i.test(name) && !/^(y|n|yes|no|on|off|true|false|null|e-?\d+)$/i.test(name)) {
    return name;
  }
  const escaped = name.replace(/[^\w -]/gu, (letter) => {
    const hex = letter.codePointAt(0)!.toString(16).toUpperCase();
    return hex.length > 4 ? `\\U${hex.padStart(8, "0")}` : `\\u${hex.padStart(4, "0")}`;
  });
  return `"${escaped}"`;
}

/** Lines that continue a field. */
export function lines<T>(items: readonly T[], line: (item: T, index: number) => string): string {
  return items.map((item, i) => `\n${line(item, i)}`).join("");
}

/** 32 hexadecimal digits that stand for a text. */
export function hexId(text: string): string {
  return digest(text).slice(0, 32);
}

/** The fileID of a named object. It stays the same when others are added to its file. */
export function fileId(name: string): number {
  return 2 ** 52 + parseInt(hexId(name).slice(0, 13), 16);
}
