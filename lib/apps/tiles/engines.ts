// A tile set and a map in the words of Tiled and Godot 4.

import { decimal } from "../../export/names.ts";
import { toHex } from "../../image/color.ts";
import { solidBoxes } from "./ground.ts";
import { KINDS } from "./kinds.ts";
import type { TileMap } from "./map.ts";
import type { Tileset } from "./tileset.ts";

const XML = '<?xml version="1.0" encoding="UTF-8"?>';
/** Godot's names for a tile's neighbours, clockwise from north. */
const PEERING_BITS = [
  "top_side",
  "top_right_corner",
  "right_side",
  "bottom_right_corner",
  "bottom_side",
  "bottom_left_corner",
  "left_side",
  "top_left_corner",
];

/** What both engines are told of a set. `none` is no terrain to them, but an empty cell. */
function rulesOf({ type, size, terrains, tiles }: Tileset) {
  const { around, centre, lattice } = KINDS[type];
  const drawn = terrains.flatMap(({ name, color }) => color ? { name, color } : []);
  const isGround = drawn.length === 1;
  return {
    name: drawn.map(({ name }) => name).reverse().join(" on "),
    terrains: drawn,
    isGround,
    tiles: tiles.map(({ mask }, id) => {
      const boxes = isGround ? solidBoxes(lattice(mask), size) : [];
      return {
        id,
        boxes,
        // Terrains count from 1, which leaves 0 for none.
        centre: isGround ? +(boxes.length > 0) : centre(mask) + 1,
        around: around(mask).map((terrain) => terrain === undefined ? 0 : terrain + +!isGround),
        // Tiled sees only a tile's outline, so it would scatter a blob's island over plain ground.
        probability: mask === 0 && centre(mask) ? 0 : 1,
      };
    }),
  };
}

/** A set in Tiled's JSON. Its XML has the same names. */
function tiledSet(tileset: Tileset, sheet: string) {
  const { name, terrains, tiles } = rulesOf(tileset), { type, size, image } = tileset;
  const { columns, tiledType } = KINDS[type];
  return {
    head: { name, tilewidth: size, tileheight: size, tilecount: tiles.length, columns },
    image: { source: sheet, width: image.width, height: image.height },
    tiles: tiles.filter(({ boxes, probability }) => boxes.length || !probability)
      .map(({ id, probability, boxes }) => (
        { id, probability, objects: boxes.map((box, i) => ({ id: i + 1, ...box })) }
      )),
    wangset: { name, type: tiledType, tile: -1 },
    colors: terrains.map(({ name, color }) => ({
      name,
      color: toHex(color),
      tile: -1,
      probability: 1,
    })),
    wangtiles: tiles.filter(({ around }) => around.some(Boolean))
      .map(({ id, around }) => ({ tileid: id, wangid: around })),
  };
}

/** A map's attributes, its layer's, and its rows of tiles, which count from 1. */
function tiledGrid({ tileset, cells }: TileMap) {
  const { size } = tileset, extent = { width: cells[0].length, height: cells.length };
  const { tiles } = rulesOf(tileset);
  return {
    head: {
      ...{ version: "1.8", orientation: "orthogonal", renderorder: "right-down", ...extent },
      ...{ tilewidth: size, tileheight: size, nextlayerid: 2, nextobjectid: 1 },
    },
    layer: { id: 1, name: "Terrain", ...extent },
    rows: cells.map((row) => row.map((id) => tiles[id].centre ? id + 1 : 0)),
  };
}

/** A `.tsx` file with a terrain set. `sheet` is the picture's path from it. */
export function tiledTileset(tileset: Tileset, sheet: string): string {
  return `${XML}\n${tilesetElement(tileset, sheet, { version: "1.8" })}\n`;
}

/** A `.tmx` file that holds its tile set, terrains included. */
export function tiledMap(map: TileMap, sheet: string): string {
  const { head, layer, rows } = tiledGrid(map);
  const data = element("data", { encoding: "csv" }, rows.join(",\n"));
  const set = tilesetElement(map.tileset, sheet, { firstgid: 1 });
  return `${XML}\n${element("map", head, set, element("layer", layer, data))}\n`;
}

/** The same map as a `.tmj` file, which is what Phaser reads. */
export function tiledJson(map: TileMap, sheet: string): string {
  const { head, layer, rows } = tiledGrid(map);
  const { image, tiles, wangset, colors, wangtiles, ...set } = tiledSet(map.tileset, sheet);
  const shown = { x: 0, y: 0, opacity: 1, visible: true };
  return JSON.stringify({
    type: "map",
    ...head,
    infinite: false,
    layers: [{ type: "tilelayer", ...layer, ...shown, data: rows.flat() }],
    tilesets: [{
      ...{ firstgid: 1, ...set.head, margin: 0, spacing: 0 },
      ...{ image: image.source, imagewidth: image.width, imageheight: image.height },
      tiles: tiles.map(({ objects, ...tile }) => ({
        ...tile,
        objectgroup: objects.length
          ? {
            type: "objectgroup",
            ...shown,
            objects: objects.map((one) => ({ ...one, visible: true })),
          }
          : undefined,
      })),
      wangsets: [{ ...wangset, colors, wangtiles }],
    }],
  }) + "\n";
}

function tilesetElement(tileset: Tileset, sheet: string, attributes: object): string {
  const { head, image, tiles, wangset, colors, wangtiles } = tiledSet(tileset, sheet);
  const each = (name: string, items: object[]): string[] => items.map((one) => element(name, one));
  return element(
    "tileset",
    { ...attributes, ...head },
    element("image", image),
    ...tiles.map(({ objects, ...tile }) =>
      element(
        "tile",
        tile,
        ...objects.length ? [element("objectgroup", {}, ...each("object", objects))] : [],
      )
    ),
    element(
      "wangsets",
      {},
      element("wangset", wangset, ...each("wangcolor", colors), ...each("wangtile", wangtiles)),
    ),
  );
}

function element(name: string, attributes: object, ...children: string[]): string {
  const tag = name +
    Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(String(value))}"`).join(
      "",
    );
  return children.length
    ? `<${tag}>\n${children.join("\n").replace(/^/gm, " ")}\n</${name}>`
    : `<${tag}/>`;
}

/** A Godot 4 TileSet with one terrain set, and a physics layer for ground against nothing. */
export function godotTileset(tileset: Tileset, sheet: string): string {
  const { terrains, tiles, isGround } = rulesOf(tileset), { type, size } = tileset;
  const { columns, godotMode } = KINDS[type];
  const rules = tiles.filter(({ centre }) => centre).flatMap(({ id, centre, around, boxes }) => {
    const tile = `${id % columns}:${Math.floor(id / columns)}/0`;
    return [
      `${tile} = 0`,
      `${tile}/terrain_set = 0`,
      `${tile}/terrain = ${centre - 1}`,
      ...boxes.map(({ x, y, width, height }, i) => {
        // Godot counts from the tile's middle.
        const points = [x, y, x + width, y, x + width, y + height, x, y + height]
          .map((at) => at - size / 2).join(", ");
        return `${tile}/physics_layer_0/polygon_${i}/points = PackedVector2Array(${points})`;
      }),
      ...around.flatMap((terrain, i) =>
        terrain ? `${tile}/terrains_peering_bit/${PEERING_BITS[i]} = ${terrain - 1}` : []
      ),
    ];
  });
  const named = terrains.flatMap(({ name, color }, i) => [
    `terrain_set_0/terrain_${i}/name = ${JSON.stringify(name)}`,
    `terrain_set_0/terrain_${i}/color = Color(${color.map((c) => decimal(c / 255)).join(", ")}, 1)`,
  ]);
  return `[gd_resource type="TileSet" load_steps=3 format=3]

[ext_resource type="Texture2D" path="${sheet}" id="1"]

[sub_resource type="TileSetAtlasSource" id="atlas"]
texture = ExtResource("1")
texture_region_size = Vector2i(${size}, ${size})
${rules.join("\n")}

[resource]
tile_size = Vector2i(${size}, ${size})
${isGround ? "physics_layer_0/collision_layer = 1\n" : ""}terrain_set_0/mode = ${godotMode}
${named.join("\n")}
sources/0 = SubResource("atlas")
`;
}

/** Text for an attribute. XML has no way to write most control characters. */
function escaped(text: string): string {
  return text.replace(/\p{Cc}/gu, " ").replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}
