// Gameplay data in Unity: events of a clip, and children of the prefab that its curves move.
import { sum } from "../../base/numbers.ts";
import type { Box, Point } from "../../image/bitmap.ts";
import { plus } from "../../image/points.ts";
import type { Reel, Socket } from "../../image/reel.ts";
import { gameplayOf } from "../gameplay.ts";
import { decimal, stemOf } from "../names.ts";
import {
  fileId,
  gameObject,
  lines,
  object,
  PIXELS_PER_UNIT,
  scalar,
  transformObject,
} from "./yaml.ts";

/** With this, an event that no script receives is no error. */
const DONT_REQUIRE_RECEIVER = 1;
const BOX_COLLIDER = 61;
/** A collider may not be empty, so one that is switched off has this box. */
const NO_BOX: Box = { x: 0, y: 0, width: 1, height: 1 };
/** The children of a prefab, by the data that each follows. */
const CHILDREN = { body: "Body", hit: "Hit", offset: "Travel" } as const;

/** A kind of data that a child of the prefab follows. */
export type Part = keyof typeof CHILDREN;

/** The children that some animations need. Colliders change a game, so plain animations get none. */
export function partsOf(reels: readonly Reel[]): Part[] {
  const strikes = reels.some(({ boxes, events }) =>
    boxes?.some(({ body, hit }) => body || hit) || events?.some(({ name }) => name === "hit")
  );
  return [
    ...strikes ? ["body", "hit"] as const : [],
    ...reels.some(({ offsets }) => offsets) ? ["offset"] as const : [],
  ];
}

/** The value of a clip's `m_Events`. Each calls `OnFrameEvent` with its name. */
export function eventList(reel: Reel): string {
  return lines(reel.events ?? [], ({ frame, name }) =>
    `  - time: ${startOf(reel, frame)}
    functionName: OnFrameEvent
    data: ${scalar(name)}
    objectReferenceParameter: {fileID: 0}
    floatParameter: 0
    intParameter: ${frame}
    messageOptions: ${DONT_REQUIRE_RECEIVER}`) || " []";
}

/** The value of a clip's `m_FloatCurves`, which size and switch the colliders. */
export function colliderCurves(reel: Reel, parts: readonly Part[]): string {
  return parts.filter((part) => part !== "offset").map((part) => {
    const boxes = gameplayOf(reel, reel.pivots[0]).map((data) => data[part]);
    const colliders = boxes.map(colliderOf);
    const curves = {
      "m_Enabled": boxes.map((box) => Number(!!box)),
      "m_Offset.x": colliders.map(({ centre }) => centre.x),
      "m_Offset.y": colliders.map(({ centre }) => centre.y),
      "m_Size.x": colliders.map(({ size }) => size.x),
      "m_Size.y": colliders.map(({ size }) => size.y),
    };
    return lines(
      Object.entries(curves),
      ([attribute, values]) =>
        `${steps(reel, values.map(decimal), "Infinity")}
    attribute: ${attribute}
    path: ${CHILDREN[part]}
    classID: ${BOX_COLLIDER}
    script: {fileID: 0}`,
    );
  }).join("") || " []";
}

/** The name of the child that follows a point. */
export function pointPath(name: string): string {
  return `Point ${stemOf(name)}`;
}

/** The value of a clip's `m_PositionCurves`, which move the child `Travel` and those of the points. */
export function positionCurves(
  reel: Reel,
  parts: readonly Part[],
  points: readonly string[],
): string {
  const travel = reel.frames.map((_, i) => inUnits(reel.offsets?.[i] ?? { x: 0, y: 0 }));
  return [
    ...parts.includes("offset") ? [vectorCurve(reel, CHILDREN.offset, travel)] : [],
    ...points.map((name) =>
      vectorCurve(
        reel,
        pointPath(name),
        socketsOf(reel, name).map((at) => inUnits(plus(at, { x: 0.5, y: 0.5 }))),
      )
    ),
  ].join("") || " []";
}

/** The value of a clip's `m_EulerCurves`, which turn the points. Unity's angles go anticlockwise. */
export function angleCurves(reel: Reel, points: readonly string[]): string {
  const turnsOf = (name: string): Vector[] =>
    socketsOf(reel, name).map(({ angle }) => ({ x: 0, y: 0, z: -angle }));
  return points.map((name) => vectorCurve(reel, pointPath(name), turnsOf(name))).join("") || " []";
}

/** A point on each frame, counted from the pivot. Where it does not show, it is at the pivot. */
function socketsOf(reel: Reel, name: string): Socket[] {
  return gameplayOf(reel, reel.pivots[0]).map(({ points }) =>
    points?.[name] ?? { x: 0, y: 0, angle: 0 }
  );
}

type Vector = Point & { readonly z?: number };

function vectorCurve(reel: Reel, path: string, vectors: readonly Vector[]): string {
  const values = vectors.map(({ x, y, z = 0 }) =>
    `{x: ${decimal(x)}, y: ${decimal(y)}, z: ${decimal(z)}}`
  );
  return `\n${steps(reel, values, "{x: Infinity, y: Infinity, z: Infinity}")}\n    path: ${
    scalar(path)
  }`;
}

/** The fileID of a child's Transform. */
export function childId(part: string): number {
  return fileId(`${part} transform`);
}

/** The objects of a prefab's child, as it is on the first frame of `reel`. */
export function childObjects(part: Part, reel: Reel, father: number): string[] {
  const [id, collider] = [fileId(part), fileId(`${part} collider`)];
  const components = part === "offset" ? [childId(part)] : [childId(part), collider];
  const objects = [
    gameObject(id, CHILDREN[part], components),
    transformObject(childId(part), id, father),
  ];
  if (part === "offset") return objects;
  const box = gameplayOf(reel, reel.pivots[0])[0][part];
  const { centre, size } = colliderOf(box);
  const fields = `
  m_GameObject: {fileID: ${id}}
  m_Enabled: ${Number(!!box)}
  m_Density: 1
  m_Material: {fileID: 0}
  m_IsTrigger: 1
  m_Offset: {x: ${decimal(centre.x)}, y: ${decimal(centre.y)}}
  serializedVersion: 2
  m_Size: {x: ${decimal(size.x)}, y: ${decimal(size.y)}}
  m_EdgeRadius: 0`;
  return [...objects, object("BoxCollider2D", collider, fields)];
}

/** A curve that holds each frame's value. An endless slope is how Unity writes a step. */
function steps(reel: Reel, values: readonly string[], slope: string): string {
  const keys = lines(values, (value, i) =>
    `      - serializedVersion: 2
        time: ${startOf(reel, i)}
        value: ${value}
        inSlope: ${slope}
        outSlope: ${slope}
        tangentMode: 103`);
  return `  - curve:
      serializedVersion: 2
      m_Curve:${keys}
      m_PreInfinity: 2
      m_PostInfinity: 2
      m_RotationOrder: 4`;
}

function startOf({ durations }: Reel, frame: number): string {
  return decimal(sum(durations.slice(0, frame)) / 1000);
}

function colliderOf({ x, y, width, height }: Box = NO_BOX): { centre: Point; size: Point } {
  return {
    centre: inUnits({ x: x + width / 2, y: y + height / 2 }),
    size: { x: width / PIXELS_PER_UNIT, y: height / PIXELS_PER_UNIT },
  };
}

/** Unity's y points up. */
function inUnits({ x, y }: Point): Point {
  return { x: x / PIXELS_PER_UNIT, y: -y / PIXELS_PER_UNIT };
}
