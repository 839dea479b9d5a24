import assert from "node:assert/strict";
import { parse, parseAllDocuments } from "yaml";
import { decodeImage } from "../../lib/image/codec.ts";
import { crop } from "../../lib/image/geometry.ts";
import { exportAnimations } from "../../lib/document/save.ts";
import { exportFiles } from "../../lib/export/export.ts";
import { unityClipFiles } from "../../lib/export/unity/unity.ts";
import { listFolder, scratch } from "../support/cli.ts";
import { letters } from "../support/grid.ts";
import { KNIGHT, PADDED, STRIKE } from "./knight.ts";

/** Every scalar stays text, as ids do in Unity. */
const TEXT = { schema: "failsafe" };
/** The guids of what Unity brings along, and of the Universal Render Pipeline's lit material. */
const BUILT_IN = "0000000000000000f000000000000000", LIT = "a97c105638bdf8b4a8650670310a4cd3";

/** The objects of a set of files, with each reference replaced by what it points to. */
async function readProject(files) {
  const byGuid = new Map();
  for (const [name, content] of Object.entries(files)) {
    if (name.endsWith(".meta")) continue;
    const { guid, TextureImporter } = parse(files[`${name}.meta`], TEXT);
    assert.match(guid, /^[0-9a-f]{32}$/);
    assert.ok(!byGuid.has(guid));
    byGuid.set(guid, TextureImporter ? await sprites(content, TextureImporter) : objects(content));
  }
  const link = (value, own) => {
    for (const [key, item] of Object.entries(value)) {
      if (typeof item !== "object" || !item) continue;
      if (!item.fileID) link(item, own);
      else if (item.fileID !== "0" && ![BUILT_IN, LIT].includes(item.guid)) {
        value[key] = (item.guid ? byGuid.get(item.guid) : own).get(item.fileID);
        assert.ok(value[key], `${key} points at nothing`);
        if (item.guid) assert.equal(item.type, value[key].pixels ? "3" : "2");
      }
    }
  };
  for (const own of byGuid.values()) for (const object of own.values()) link(object, own);
  return [...byGuid.values()].flatMap((own) => [...own.values()]);
}

function objects(text) {
  // Unity states its tag once, where YAML wants it before every document.
  const documents = parseAllDocuments(text.replaceAll(/^--- !u!\d+/gm, "---"), TEXT);
  const ids = text.match(/(?<=^--- !u!\d+ &)\d+/gm);
  return new Map(documents.map((document, i) => {
    assert.deepEqual(document.errors, []);
    const [[type, fields]] = Object.entries(document.toJS());
    return [ids[i], { type, ...fields }];
  }));
}

async function sprites(png, importer) {
  const image = await decodeImage(png);
  assert.equal(importer.textureSettings.filterMode, "0");
  assert.equal(importer.platformSettings[0].textureCompression, "0");
  if (importer.spriteMode === "1") {
    return new Map([["21300000", { pixels: letters(image), pivot: importer.spritePivot }]]);
  }
  return new Map(importer.spriteSheet.sprites.map(({ name, internalID, rect, pivot }) => {
    assert.equal(importer.spriteSheet.nameFileIdTable[name], internalID);
    const [x, bottom, width, height] = [rect.x, rect.y, rect.width, rect.height].map(Number);
    const box = { x, y: image.height - bottom - height, width, height };
    return [internalID, { pixels: letters(crop(image, box)), pivot }];
  }));
}

const keysOf = (clip) => clip.m_PPtrCurves[0].curve.map((key) => [+key.time, key.value.pixels]);
const guidOf = async (path) => parse(await Deno.readTextFile(`${path}.meta`), TEXT).guid;

Deno.test("the prefab leads through controller and clips to the right pixels", async () => {
  const project = await readProject(await exportFiles(KNIGHT, { to: ["unity"], name: "騎士" }));
  const root = project.find(({ type }) => type === "GameObject");
  const [, renderer, animator] = root.m_Component.map(({ component }) => component);
  assert.equal(root.m_Name, "騎士");
  assert.deepEqual(renderer.m_Sprite, { pixels: PADDED[0], pivot: { x: "0.5", y: "0" } });
  const machine = animator.m_Controller.m_AnimatorLayers[0].m_StateMachine;
  const [walk, hit] = machine.m_ChildStates.map(({ m_State }) => m_State.m_Motion);
  assert.equal(machine.m_DefaultState.m_Motion, walk);
  assert.deepEqual(keysOf(walk), [[0, PADDED[0]], [0.083333, PADDED[1]], [0.166667, PADDED[2]]]);
  assert.deepEqual(keysOf(hit), [[0, PADDED[3]], [0.05, PADDED[4]], [0.233333, PADDED[4]]]);
  const timing = ({ m_SampleRate, m_AnimationClipSettings: { m_StopTime, m_LoopTime } }) =>
    [m_SampleRate, m_StopTime, m_LoopTime].join();
  assert.deepEqual([walk, hit].map(timing), ["12,0.25,1", "60,0.25,0"]);
});

Deno.test("a single clip has a picture a frame, and guids of its own id", async () => {
  const make = (id) => unityClipFiles(KNIGHT.walk, { name: "null", id, fps: 12 });
  const files = await make("a"), clip = (await readProject(files)).find(({ type }) => type);
  assert.equal(Object.keys(files).length, 8);
  assert.equal(clip.m_SampleRate, "12");
  assert.deepEqual(keysOf(clip).map(([, pixels]) => pixels), ["r.\nr#", ".g\n#g", "bb\n.#"]);
  assert.deepEqual(await make("a"), files);
  assert.notEqual((await make("b"))["null.anim.meta"], files["null.anim.meta"]);
});

Deno.test("guids differ between folders, and survive a move and a new export", async () => {
  await using dir = await scratch();
  const options = { to: ["unity"], name: "hero" };
  for (const folder of ["a", "b"]) await exportAnimations(KNIGHT, dir.join(folder), options);
  const before = await guidOf(dir.join("a/unity/hero.png"));
  assert.notEqual(await guidOf(dir.join("b/unity/hero.png")), before);
  const clip = await Deno.readTextFile(dir.join("a/unity/hero@walk.anim"));

  await Deno.rename(dir.join("a"), dir.join("moved"));
  await exportAnimations({ idle: KNIGHT.walk, ...KNIGHT }, dir.join("moved"), options);
  assert.equal(await guidOf(dir.join("moved/unity/hero.png")), before);
  assert.equal(await Deno.readTextFile(dir.join("moved/unity/hero@walk.anim")), clip);
  assert.ok((await listFolder(dir.join("moved/unity"))).includes("hero@idle.anim"));
});

Deno.test("a trimmed sprite has the foot point as its own pivot", async () => {
  const project = await readProject(await exportFiles(KNIGHT, { to: ["unity"], trim: true }));
  assert.deepEqual(project.find(({ pixels }) => pixels === "r.\nr#").pivot, { x: "0.5", y: "0" });
  assert.deepEqual(project.filter(({ pixels }) => pixels).length, 5);
  const off = { ...KNIGHT.walk, pivots: Array(3).fill({ x: 5, y: 4 }) };
  const moved = await readProject(
    await exportFiles({ off, a: KNIGHT.walk }, { to: ["unity"], trim: true }),
  );
  const pivots = moved.filter(({ pixels }) => pixels === "r.\nr#").map(({ pivot }) => pivot);
  assert.deepEqual(pivots, [{ x: "2.5", y: "-1" }, { x: "0.5", y: "0" }]);
});

Deno.test("the directions of an action are one blend tree, which plays first", async () => {
  const names = ["walk-south", "walk-north-east", "walk-west", "look-north"];
  const files = await exportFiles(names.map((name) => [name, KNIGHT.walk]), {
    to: ["unity"],
    name: "a",
  });
  const controller = (await readProject(files)).find(({ type }) => type === "AnimatorController");
  const machine = controller.m_AnimatorLayers[0].m_StateMachine;
  assert.deepEqual(machine.m_ChildStates.map(({ m_State }) => m_State.m_Name), [...names, "walk"]);
  const tree = machine.m_DefaultState.m_Motion;
  assert.deepEqual(
    tree.m_Childs.map(({ m_Motion, m_Position: { x, y } }) => `${m_Motion.m_Name} ${x} ${y}`),
    ["a@walk-south 0 -1", "a@walk-north-east 0.707107 0.707107", "a@walk-west -1 0"],
  );
  assert.deepEqual(
    controller.m_AnimatorParameters.map(({ m_Name, m_DefaultFloat }) => [m_Name, m_DefaultFloat]),
    [[tree.m_BlendParameter, "0"], [tree.m_BlendParameterY, "-1"]],
  );
});

Deno.test("events, boxes and travel are in the clip, and move children of the prefab", async () => {
  const project = await readProject(await exportFiles(STRIKE, { to: ["unity"], name: "a" }));
  const clip = project.find(({ type }) => type === "AnimationClip");
  assert.deepEqual(clip.m_Events.map(({ time, data }) => [time, data]), [["0.083333", "hit"]]);
  const valuesOf = ({ curve }) => curve.m_Curve.map(({ value }) => value);
  const hit = (name) =>
    valuesOf(clip.m_FloatCurves.find((one) => one.path === "Hit" && one.attribute === name));
  assert.deepEqual(hit("m_Enabled"), ["0", "1", "0"]);
  assert.deepEqual([hit("m_Offset.x")[1] * 32, hit("m_Offset.y")[1] * 32], [0.5, 1.5]);
  assert.deepEqual(valuesOf(clip.m_PositionCurves[0])[1], { x: "0.125", y: "0.25", z: "0" });
  const root = project.find(({ type }) => type === "Transform");
  const children = root.m_Children.map(({ m_GameObject }) => m_GameObject.m_Name);
  assert.deepEqual(children, ["Body", "Hit", "Travel"]);
  const plain = await exportFiles(KNIGHT, { to: ["unity"], name: "a" });
  assert.doesNotMatch(plain["unity/a.prefab"], /Collider|Rigidbody/);
  const body = project.find(({ type }) => type === "Rigidbody2D");
  assert.deepEqual([body.m_BodyType, body.m_Simulated, body.m_UseFullKinematicContacts], [
    "1",
    "1",
    "1",
  ]);
  assert.equal(body.m_GameObject, root.m_GameObject);
  assert.ok(root.m_GameObject.m_Component.some(({ component }) => component === body));
});

Deno.test("a second prefab differs only in a material that takes 2D lights", async () => {
  const files = await exportFiles(STRIKE, { to: ["unity"], name: "a" });
  assert.ok(!files["unity/a.prefab"].includes(LIT));
  const unlit = `10754, guid: ${BUILT_IN}, type: 0`, lit = `2100000, guid: ${LIT}, type: 2`;
  assert.ok(files["unity/a.lit.prefab"].includes(lit));
  assert.equal(files["unity/a.lit.prefab"].replaceAll(lit, unlit), files["unity/a.prefab"]);
});
