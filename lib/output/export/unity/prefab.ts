import { asset, lines, object, scalar } from "./yaml.ts";

const ROOT = 100000, TRANSFORM = 400000, RENDERER = 21200000, ANIMATOR = 9500000;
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
