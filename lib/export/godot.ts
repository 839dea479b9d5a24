import type { Files } from "../base/files/write.ts";
import { mean, range, sum } from "../base/numbers.ts";
import type { Box, Point } from "../image/bitmap.ts";
import type { Action, Character, Overlay } from "./character.ts";
import { type FrameData, gameplayOf } from "./gameplay.ts";
import { decimal, stemOf } from "./names.ts";
import type { Sheet } from "./sheet.ts";

/** Milliseconds by which a frame may be off in Godot 3: a quarter of a screen's frame at 60 Hz. */
const TOLERANCE_MS = 4;

/**
 * A Godot 4 SpriteFrames, and a scene for what a SpriteFrames cannot hold: pivot and filter.
 * Paths are relative, so the files can lie anywhere in a project.
 */
export function godotFiles(
  character: Character,
  sheet: Sheet,
  overlays: readonly Overlay[] = [],
): Files {
  const { stem, actions } = character;
  const { regions, offset } = atlasOf(character, sheet);
  const textures = regions.map((region, i) =>
    `[sub_resource type="AtlasTexture" id="frame_${i}"]
atlas = ExtResource("1")
${region}
`
  );
  const animations = actions.map(({ name, first, durations, loop }) => {
    const meanMs = mean(durations);
    const frames = durations.map((ms, i) =>
      `{\n"duration": ${float(ms / meanMs)},\n"texture": SubResource("frame_${first + i}")\n}`
    );
    return animation(frames, loop, `&${quote(name)}`, 1000 / meanMs);
  });
  const resources = overlays.map(({ character }, n) =>
    `[ext_resource type="SpriteFrames" path="${character.stem}.tres" id="${n + 2}"]\n`
  );
  const script = overlays.length
    ? `\n[sub_resource type="GDScript" id="follow"]\nscript/source = ${
      quote(follower("AnimatedSprite2D"))
    }\n`
    : "";
  const children = overlays.map((overlay, n) => `
[node name="${stemOf(overlay.name)}" type="AnimatedSprite2D" parent="."]
${childFields(overlay)}
sprite_frames = ExtResource("${n + 2}")
animation = &${quote(actions[0].name)}
offset = ${vector(offset)}
script = SubResource("follow")
`);
  return {
    ...overlayFiles(overlays, godotFiles),
    [`${stem}.png`]: sheet.png,
    [`${stem}.tres`]: `[gd_resource type="SpriteFrames" load_steps=${textures.length + 2} format=3]

[ext_resource type="Texture2D" path="${stem}.png" id="1"]

${textures.join("\n")}
[resource]
metadata/gameplay = ${metadata(character)}
animations = [${animations.join(", ")}]
`,
    [`${stem}.tscn`]: `[gd_scene load_steps=${overlays.length ? overlays.length + 3 : 2} format=3]

[ext_resource type="SpriteFrames" path="${stem}.tres" id="1"]
${resources.join("")}${script}
[node name="${stem}" type="AnimatedSprite2D"]
texture_filter = 1
sprite_frames = ExtResource("1")
animation = &${quote(actions[0].name)}
autoplay = ${quote(actions[0].name)}
centered = false
offset = ${vector(offset)}
${children.join("")}`,
  };
}

/**
 * The script of a layer. It follows by a deferred call: by then the game has done with the body, and the
 * layer is still redrawn in the same frame.
 */
function follower(type: "AnimatedSprite2D" | "AnimatedSprite"): string {
  return `extends ${type}

func _process(_delta):
\tcall_deferred("follow")

func follow():
\tvar body = get_parent()
\tanimation = body.animation
\tframe = body.frame
\tflip_h = body.flip_h
`;
}

function childFields({ behind, visible }: Overlay): string {
  return [
    ...visible ? [] : ["visible = false"],
    ...behind ? ["show_behind_parent = true"] : [],
    "centered = false",
  ].join("\n");
}

/** The sheet and the SpriteFrames of each layer. The body's scene holds its node. */
function overlayFiles(overlays: readonly Overlay[], filesOf: typeof godotFiles): Files {
  const files = overlays.flatMap(({ character, sheet }) =>
    Object.entries(filesOf(character, sheet))
  );
  return Object.fromEntries(files.filter(([name]) => !name.endsWith(".tscn")));
}

/** The same for Godot 3. `flags` follows `atlas`, because it sets the filter of that texture. */
export function godot3Files(
  character: Character,
  sheet: Sheet,
  overlays: readonly Overlay[] = [],
): Files {
  const { stem, actions } = character;
  const { regions, offset } = atlasOf(character, sheet);
  const textures = regions.map((region, i) =>
    `[sub_resource type="AtlasTexture" id=${i + 1}]
atlas = ExtResource( 1 )
flags = 0
${spaced(region)}
`
  );
  const animations = actions.map((action) => {
    const frames = repeatsOf(action).flatMap((count, i) =>
      range(0, count).map(() => `SubResource( ${action.first + i + 1} )`)
    );
    // Durations are stored to a thousandth of a millisecond, which would make 12 fps 12.000048.
    const speed = Number((1000 * frames.length / sum(action.durations)).toPrecision(5));
    return animation(frames, action.loop, quote(action.name), speed);
  });
  const resources = overlays.map(({ character }, n) =>
    `[ext_resource path="${character.stem}.tres" type="SpriteFrames" id=${n + 2}]\n`
  );
  const script = overlays.length
    ? `\n[sub_resource type="GDScript" id=1]\nscript/source = ${
      quote(follower("AnimatedSprite"))
    }\n`
    : "";
  const children = overlays.map((overlay, n) => `
[node name="${stemOf(overlay.name)}" type="AnimatedSprite" parent="."]
${childFields(overlay)}
frames = ExtResource( ${n + 2} )
animation = ${quote(actions[0].name)}
offset = ${spaced(vector(offset))}
script = SubResource( 1 )
`);
  return {
    ...overlayFiles(overlays, godot3Files),
    [`${stem}.png`]: sheet.png,
    [`${stem}.tres`]: `[gd_resource type="SpriteFrames" load_steps=${textures.length + 2} format=2]

[ext_resource path="${stem}.png" type="Texture" id=1]

${textures.join("\n")}
[resource]
__meta__ = {
"gameplay": ${metadata(character, repeatsOf)}
}
animations = [${animations.join(", ")}]
`,
    [`${stem}.tscn`]: `[gd_scene load_steps=${overlays.length ? overlays.length + 3 : 2} format=2]

[ext_resource path="${stem}.tres" type="SpriteFrames" id=1]
${resources.join("")}${script}
[node name="${stem}" type="AnimatedSprite"]
frames = ExtResource( 1 )
animation = ${quote(actions[0].name)}
playing = true
centered = false
offset = ${spaced(vector(offset))}
${children.join("")}`,
  };
}

/**
 * Where each frame lies on the sheet. `flip_h` mirrors a texture about its middle, so margins put
 * the pivot there, and they put back what trimming cut off. `offset` leads from pivot to corner.
 */
function atlasOf({ frames, pivot }: Character, sheet: Sheet): { regions: string[]; offset: Point } {
  const { width, height } = frames[0];
  const spare = Math.round(width - 2 * pivot.x);
  const [left, wide] = [Math.max(0, spare), width + Math.abs(spare)];
  const regions = sheet.cells.map((cell) => {
    const margin = {
      x: left + cell.cut.x,
      y: cell.cut.y,
      width: wide - cell.width,
      height: height - cell.height,
    };
    const more = margin.width || margin.height ? `\nmargin = ${rect(margin)}` : "";
    return `region = ${rect(cell)}${more}`;
  });
  return { regions, offset: { x: -wide / 2, y: -pivot.y } };
}

/** A dictionary with a list for each animation, which has the data of each of Godot's frames. */
function metadata({ actions, pivot }: Character, repeats?: typeof repeatsOf): string {
  const entries = actions.map((action) => {
    const counts = repeats?.(action);
    const frames = gameplayOf(action, pivot).flatMap((data, i) =>
      range(0, counts?.[i] ?? 1).map((n) => dictionary(n ? { ...data, events: [] } : data))
    );
    return `${quote(action.name)}: [\n${frames.join(",\n")}\n]`;
  });
  return `{\n${entries.join(",\n")}\n}`;
}

function dictionary({ events, body, hit, offset, points }: FrameData): string {
  const named = Object.entries(points ?? {}).map(([name, at]) =>
    `${quote(name)}: {"position": ${vector(at)}, "angle": ${at.angle}}`
  );
  const entries = [
    `"events": [${events.map(quote).join(", ")}]`,
    body && `"body": ${rect(body)}`,
    hit && `"hit": ${rect(hit)}`,
    offset && `"offset": ${vector(offset)}`,
    points && `"points": {${named.join(", ")}}`,
  ];
  return `{${entries.filter(Boolean).join(", ")}}`;
}

/** Godot 3 has one speed an animation, so frames repeat, as few times as keeps their timing. */
function repeatsOf({ durations }: Action): number[] {
  const total = sum(durations);
  for (let ticks = durations.length;; ticks++) {
    const counts = durations.map((ms) => Math.max(1, Math.round(ms / total * ticks)));
    const tick = total / sum(counts);
    if (durations.every((ms, i) => Math.abs(counts[i] * tick - ms) <= TOLERANCE_MS)) return counts;
  }
}

function rect({ x, y, width, height }: Box): string {
  return `Rect2(${[x, y, width, height].map(decimal).join(", ")})`;
}

function vector({ x, y }: Point): string {
  return `Vector2(${decimal(x)}, ${decimal(y)})`;
}

/** Godot 3 writes a space inside each bracket. */
function spaced(text: string): string {
  return text.replaceAll("(", "( ").replaceAll(")", " )");
}

function animation(frames: string[], loop: boolean, name: string, speed: number): string {
  return `{
"frames": [${frames.join(", ")}],
"loop": ${loop},
"name": ${name},
"speed": ${float(speed)}
}`;
}

/** Godot's strings take JSON's escapes. */
function quote(text: string): string {
  return JSON.stringify(text);
}

function float(value: number): string {
  return decimal(value).replace(/^\d+$/, "$&.0");
}
