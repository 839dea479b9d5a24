import assert from "node:assert/strict";
import { join } from "node:path";
import { exportAnimations } from "../../lib/document/save.ts";
import { KNIGHT, ODD, STRIKE } from "../export/knight.ts";
import { listFolder, readPng, scratch } from "../support/cli.ts";
import {
  armoury,
  assertPlayed,
  assertSwapped,
  pictureOf,
  snippet,
  stages,
} from "./engine_stage.ts";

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
		"hit": frames.get_meta("gameplay")["walk"][1],
		"playing": [node.animation, node.playing],
		"offset": [node.centered, node.offset.x, node.offset.y],
		"filtered": [before & Texture.FLAG_FILTER > 0, sheet.flags & Texture.FLAG_FILTER > 0],
	}))
	node.free()
	quit()
`;

Deno.test("Godot 3 loads the scene with its timing, looping, pivot, filter and metadata", async () => {
  await using dir = await scratch();
  await exportAnimations({ ...KNIGHT, walk: STRIKE }, dir.join("art"), {
    to: ["godot3"],
    name: "knight",
  });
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
    hit: { events: ["hit"], body: "(-1, -2, 2, 2)", hit: "(0, -2, 1, 1)", offset: "(4, -8)" },
    playing: ["walk", true],
    offset: [false, -2, -3],
    filtered: [true, false],
  });
});

/** Plays every action on the stage, at 60 steps a second, and saves each picture that is drawn. */
const player = (stage) =>
  `extends Viewport
${snippet("# Godot 3")}
func _ready():
	var stage = parse_json(${JSON.stringify(JSON.stringify(stage))})
	size = Vector2(stage.width, stage.height)
	usage = USAGE_2D
	transparent_bg = true
	render_target_v_flip = true
	render_target_update_mode = UPDATE_ALWAYS
	var sheets = {}
	var sprites = []
	for place in stage.places:
		if not sheets.has(place.name):
			var image = Image.new()
			image.load("res://godot3/%s.png" % place.name)
			sheets[place.name] = ImageTexture.new()
			sheets[place.name].create_from_image(image)
			sheets[place.name].take_over_path("res://godot3/%s.png" % place.name)
		sprites.append(add_character("res://godot3/%s.tscn" % place.name, Vector2(place.x, place.y)))
	yield(VisualServer, "frame_post_draw")
	for action in stage.actions:
		for i in sprites.size():
			play(sprites[i], action.name, stage.places[i].flipped)
		var last = PoolByteArray()
		for step in int(action.steps):
			yield(VisualServer, "frame_post_draw")
			var image = get_texture().get_data()
			image.convert(Image.FORMAT_RGBA8)
			if Marshalls.raw_to_base64(image.get_data()) != Marshalls.raw_to_base64(last):
				last = image.get_data()
				image.save_png("res://%s.%d.png" % [action.name, step])
				print("DREW %s %d %s" % [action.name, step, frame_data(sprites[0]).has("body")])
	get_tree().quit()
`;

const SCENE = `[gd_scene load_steps=2 format=2]
[ext_resource path="res://play.gd" type="Script" id=1]
[node name="Stage" type="Viewport"]
script = ExtResource( 1 )
`;

/** Runs a script on a viewport. The server build draws nothing, so this is the full one on a virtual screen. */
async function printedBy(script, folder, pattern) {
  const settings = "config_version=4\n[display]\nwindow/vsync/use_vsync=false\n";
  await Deno.writeTextFile(join(folder, "project.godot"), settings);
  await Deno.writeTextFile(join(folder, "play.gd"), script);
  await Deno.writeTextFile(join(folder, "play.tscn"), SCENE);
  const flags = "--video-driver GLES2 --audio-driver Dummy --resolution 64x64 --fixed-fps 60";
  const { stdout, stderr } = await new Deno.Command("xvfb-run", {
    args: ["-a", "timeout", "120", "godot3", "--path", folder, ...flags.split(" "), "play.tscn"],
    env: { XDG_DATA_HOME: folder, XDG_CONFIG_HOME: folder, XDG_CACHE_HOME: folder },
  }).output();
  const lines = [...new TextDecoder().decode(stdout).matchAll(pattern)],
    errors = new TextDecoder().decode(stderr);
  assert.ok(lines.length && !errors.includes("SCRIPT ERROR"), errors);
  return lines;
}

Deno.test("Godot 3 draws the example's character on one foot point, flipped or trimmed", async () => {
  for await (const { folder, stage, reels } of stages("godot3")) {
    const lines = await printedBy(player(stage), folder, /^DREW (\S+) (\d+) True/gm);
    const drawn = {};
    for (const [, action, step] of lines) {
      const { data } = await readPng(join(folder, `${action}.${step}.png`));
      (drawn[action] ??= []).push(pictureOf(data));
    }
    assertPlayed("Godot 3", drawn, stage, reels);
  }
});

/** Has the knight run, changes his gear on the way, and saves the picture of every step. */
const swapper = (stage, sheets) =>
  `extends Viewport
${snippet("# Godot 3")}
func wear(sprite, scene):
	var outfit = load(scene).instance()
	sprite.frames = outfit.frames
	sprite.offset = outfit.offset
	outfit.free()

func _ready():
	var stage = parse_json(${JSON.stringify(JSON.stringify(stage))})
	size = Vector2(stage.width, stage.height)
	usage = USAGE_2D
	transparent_bg = true
	render_target_v_flip = true
	render_target_update_mode = UPDATE_ALWAYS
	var sheets = []
	for file in ${JSON.stringify(sheets)}:
		var image = Image.new()
		image.load("res://godot3/" + file)
		sheets.append(ImageTexture.new())
		sheets[-1].create_from_image(image)
		sheets[-1].take_over_path("res://godot3/" + file)
	var knights = []
	for place in stage.places:
		knights.append(add_character("res://godot3/knight.tscn", Vector2(place.x, place.y)))
	yield(VisualServer, "frame_post_draw")
	for i in knights.size():
		play(knights[i], "run", stage.places[i].flipped)
	for step in int(stage.steps):
		for swap in stage.swaps:
			if step and swap.step == step:
				for knight in knights:
					wear(knight, "res://godot3/%s.tscn" % swap.outfit)
					for weapon in ["sword", "axe"]:
						knight.get_node(weapon).visible = weapon == swap.weapon
		yield(VisualServer, "frame_post_draw")
		var image = get_texture().get_data()
		image.convert(Image.FORMAT_RGBA8)
		image.save_png("res://%d.png" % step)
		var hand = frame_data(knights[0]).points.hand.position
		print("DREW %d %d %d %d" % [step, knights[0].frame, hand.x, hand.y])
	get_tree().quit()
`;

Deno.test("Godot 3 swaps the knight's weapon and outfit in mid-run", async () => {
  await using dir = await scratch();
  const { stage, reels } = await armoury(dir, "godot3");
  const sheets = (await listFolder(dir.join("godot3"))).filter((name) => name.endsWith(".png"));
  const lines = await printedBy(
    swapper(stage, sheets),
    dir.path,
    /^DREW (\d+) (\d+) (\S+) (\S+)/gm,
  );
  const drawn = await Promise.all(lines.map(async ([, step, frame, x, y]) => ({
    picture: pictureOf((await readPng(dir.join(`${step}.png`))).data),
    frame: +frame,
    hand: { x: +x, y: +y },
  })));
  assertSwapped("Godot 3", drawn, stage, reels);
});
