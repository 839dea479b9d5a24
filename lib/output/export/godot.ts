import type { Files } from "../../base/files/write.ts";
import { mean, range, roundRunning, sum } from "../../base/numbers.ts";
import type { Action, Character } from "./character.ts";
import { decimal } from "./names.ts";
import type { Sheet } from "./sheet.ts";

/** In Godot 3, the share of its duration by which a frame may be off. */
const TOLERANCE = 0.02;
/** The most repeats of the shortest frame. Half of one is then within the tolerance. */
const MOST_REPEATS = 25;

/**
 * A Godot 4 SpriteFrames, and a scene for what a SpriteFrames cannot hold: pivot and filter.
 * Paths are relative, so the files can lie anywhere in a project.
 */
export function godotFiles({ stem, actions, pivot }: Character, sheet: Sheet): Files {
  const textures = sheet.boxes.map(({ x, y, width, height }, i) =>
    `[sub_resource type="AtlasTexture" id="frame_${i}"]
atlas = ExtResource("1")
region = Rect2(${x}, ${y}, ${width}, ${height})
`
  );
  const animations = actions.map(({ name, first, durations, loop }) => {
    const meanMs = mean(durations);
    const frames = durations.map((ms, i) =>
      `{\n"duration": ${float(ms / meanMs)},\n"texture": SubResource("frame_${first + i}")\n}`
    );
    return animation(frames, loop, `&${quote(name)}`, 1000 / meanMs);
  });
  return {
    [`${stem}.png`]: sheet.png,
    [`${stem}.tres`]: `[gd_resource type="SpriteFrames" load_steps=${textures.length + 2} format=3]

[ext_resource type="Texture2D" path="${stem}.png" id="1"]

${textures.join("\n")}
[resource]
animations = [${animations.join(", ")}]
`,
    [`${stem}.tscn`]: `[gd_scene load_steps=2 format=3]

[ext_resource type="SpriteFrames" path="${stem}.tres" id="1"]

[node name="${stem}" type="AnimatedSprite2D"]
texture_filter = 1
sprite_frames = ExtResource("1")
animation = &${quote(actions[0].name)}
autoplay = ${quote(actions[0].name)}
centered = false
offset = Vector2(${decimal(-pivot.x)}, ${decimal(-pivot.y)})
`,
  };
}

/** The same for Godot 3. `flags` follows `atlas`, because it sets the filter of that texture. */
export function godot3Files({ stem, actions, pivot }: Character, sheet: Sheet): Files {
  const textures = sheet.boxes.map(({ x, y, width, height }, i) =>
    `[sub_resource type="AtlasTexture" id=${i + 1}]
atlas = ExtResource( 1 )
flags = 0
region = Rect2( ${x}, ${y}, ${width}, ${height} )
`
  );
  const animations = actions.map((action) => {
    const frames = repeatsOf(action).flatMap((count, i) =>
      range(0, count).map(() => `SubResource( ${action.first + i + 1} )`)
    );
    const speed = 1000 * frames.length / sum(action.durations);
    return animation(frames, action.loop, quote(action.name), speed);
  });
  return {
    [`${stem}.png`]: sheet.png,
    [`${stem}.tres`]: `[gd_resource type="SpriteFrames" load_steps=${textures.length + 2} format=2]

[ext_resource path="${stem}.png" type="Texture" id=1]

${textures.join("\n")}
[resource]
animations = [${animations.join(", ")}]
`,
    [`${stem}.tscn`]: `[gd_scene load_steps=2 format=2]

[ext_resource path="${stem}.tres" type="SpriteFrames" id=1]

[node name="${stem}" type="AnimatedSprite"]
frames = ExtResource( 1 )
animation = ${quote(actions[0].name)}
playing = true
centered = false
offset = Vector2( ${decimal(-pivot.x)}, ${decimal(-pivot.y)} )
`,
  };
}

/** Godot 3 has one speed an animation, so frames repeat, as few times as keeps their timing. */
function repeatsOf({ durations }: Action): number[] {
  const shortest = Math.min(...durations);
  const total = sum(durations);
  for (let repeats = 1;; repeats++) {
    const counts = roundRunning(durations.map((ms) => ms / shortest * repeats));
    const tick = total / sum(counts);
    const close = durations.every((ms, i) => Math.abs(counts[i] * tick - ms) <= ms * TOLERANCE);
    if (close || repeats === MOST_REPEATS) return counts;
  }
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
