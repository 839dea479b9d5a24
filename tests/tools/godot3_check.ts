import assert from "node:assert/strict";
import { exportAnimations } from "../../lib/output/export/export.ts";
import { KNIGHT, ODD } from "../output/export/knight.ts";
import { scratch } from "../support/cli.ts";

/** Only the editor imports pictures, so the script puts the sheet in the resource cache itself. */
const SCRIPT = `extends SceneTree
func _init():
	var image = Image.new()
	image.load("res://art/godot3/knight.png")
	var sheet = ImageTexture.new()
	sheet.create_from_image(image)
	sheet.take_over_path("res://art/godot3/knight.png")
	var before = sheet.flags
	var node = load("res://art/godot3/knight.tscn").instance()
	var frames = node.frames
	var found = {}
	for name in frames.get_animation_names():
		var lefts = []
		for i in frames.get_frame_count(name):
			assert(frames.get_frame(name, i).atlas == sheet)
			lefts.append(frames.get_frame(name, i).region.position.x)
		found[name] = [frames.get_animation_speed(name), frames.get_animation_loop(name), lefts]
	print("READ ", to_json({
		"animations": found,
		"playing": [node.animation, node.playing],
		"offset": [node.centered, node.offset.x, node.offset.y],
		"filtered": [before & Texture.FLAG_FILTER > 0, sheet.flags & Texture.FLAG_FILTER > 0],
	}))
	node.free()
	quit()
`;

Deno.test("Godot 3 loads the scene with its timing, looping, pivot and filter", async () => {
  await using dir = await scratch();
  await exportAnimations(KNIGHT, dir.join("art"), { to: ["godot3"], name: "knight" });
  await Deno.writeTextFile(dir.join("project.godot"), "config_version=4\n");
  await Deno.writeTextFile(dir.join("read.gd"), SCRIPT);
  const { stdout, stderr } = await new Deno.Command("godot3-server", {
    args: ["--path", dir.path, "--script", "read.gd"],
    env: { XDG_DATA_HOME: dir.path, XDG_CONFIG_HOME: dir.path, XDG_CACHE_HOME: dir.path },
    signal: AbortSignal.timeout(30_000),
  }).output();
  const read = /^READ (.*)/m.exec(new TextDecoder().decode(stdout));
  assert.ok(read, new TextDecoder().decode(stderr));
  assert.deepEqual(JSON.parse(read[1]), {
    animations: { walk: [12, true, [0, 4, 8]], [ODD]: [20, false, [12, 16, 16, 16, 16]] },
    playing: ["walk", true],
    offset: [false, -2, -3],
    filtered: [true, false],
  });
});
