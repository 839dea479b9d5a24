import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { tileMap } from "../../lib/apps/tiles/map.ts";
import { saveMap } from "../../lib/apps/tiles/store.ts";
import { tileset } from "../../lib/apps/tiles/tileset.ts";
import { exportAnimations } from "../../lib/document/save.ts";
import { KNIGHT, ODD } from "../export/knight.ts";
import { ROOT, scratch } from "../support/cli.ts";
import {
  armoury,
  assertPlayed,
  assertSwapped,
  pictureOf,
  snippet,
  stages,
} from "./engine_stage.ts";

/** Installed in a scratch folder, so that they stay out of the project's own dependencies. */
const ENGINES = { "phaser": "4.3.0", "pixi.js": "8.23.0" };

function readWithPhaser() {
  const { Phaser } = globalThis;
  return new Promise((resolve) => {
    const scene = {
      preload() {
        this.load.aseprite("knight", "sheet/knight.png", "sheet/knight.json");
      },
      create() {
        const animations = this.anims.createFromAseprite("knight").map(({ key, frames }) => [
          key,
          frames.map(({ frame, duration }) => [frame.cutX, duration]),
        ]);
        const { originX, originY } = this.add.sprite(0, 0, "knight").play("walk");
        resolve({ animations: Object.fromEntries(animations), pivot: [originX, originY] });
      },
    };
    new Phaser.Game({ type: Phaser.CANVAS, audio: { noAudio: true }, scene });
  });
}

async function readWithPixi() {
  const { Assets, AnimatedSprite } = globalThis.PIXI;
  const sheet = await Assets.load({ src: "sheet/knight.json", data: { cachePrefix: "knight/" } });
  const animations = Object.entries(sheet.data.animations).map(([name, keys]) => [
    name,
    keys.map((key) => [sheet.textures[key].frame.x, sheet.data.frames[key].duration]),
  ]);
  const { anchor } = new AnimatedSprite(sheet.animations.walk);
  return { animations: Object.fromEntries(animations), pivot: [anchor.x, anchor.y] };
}

/** Runs in the page. Plays every action at 60 steps a second, and gives each step's picture. */
async function playInPage({ engine, code, pictureCode, stage }) {
  const { Phaser, PIXI } = globalThis, { width, height, places } = stage;
  const pictureOf = new Function(`return ${pictureCode}`)();
  const run = (names) =>
    new Function("Assets", "AnimatedSprite", `${code}\nreturn { ${names} };`)(
      PIXI.Assets,
      PIXI.AnimatedSprite,
    );
  let docs, characters, canvas, step, now = performance.now();
  if (engine === "Phaser") {
    docs = run("loadCharacter, addCharacter, play, frameData");
    const scene = await new Promise((resolve) => {
      const scene = {
        preload() {
          for (const { name } of places) docs.loadCharacter(this, name);
        },
        create() {
          resolve(this);
        },
      };
      const look = { width, height, transparent: true, pixelArt: true };
      new Phaser.Game({ type: Phaser.WEBGL, audio: { noAudio: true }, ...look, scene });
    });
    scene.game.loop.sleep();
    characters = places.map(({ name, x, y }) => docs.addCharacter(scene, name, x, y));
    if (!docs.frameData(characters[0]).body) throw new Error("The frame has no body box.");
    canvas = scene.game.canvas;
    step = (ms) => scene.game.step(now += ms, ms);
  } else {
    docs = run("addCharacter, play");
    const app = new PIXI.Application();
    await app.init({ width, height, backgroundAlpha: 0, autoStart: false });
    PIXI.Ticker.shared.autoStart = false;
    characters = [];
    for (const { name, x, y } of places) {
      characters.push(await docs.addCharacter(app.stage, name, x, y));
    }
    canvas = app.canvas;
    PIXI.Ticker.shared.update(now);
    step = (ms) => {
      PIXI.Ticker.shared.update(now += ms);
      app.render();
    };
  }
  const copy = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  return Object.fromEntries(stage.actions.map(({ name, steps }) => {
    characters.forEach((character, i) => docs.play(character, name, places[i].flipped));
    const pictures = Array.from({ length: steps }, () => {
      step(1000 / 60);
      copy.clearRect(0, 0, width, height);
      copy.drawImage(canvas, 0, 0);
      return pictureOf(copy.getImageData(0, 0, width, height).data);
    });
    return [name, pictures];
  }));
}

/** Runs in the page. The knight runs, and each sheet that shows takes its frame from his. */
async function swapInPhaser({ code, pictureCode, stage }) {
  const { Phaser } = globalThis, { width, height, places, swaps, steps } = stage;
  const pictureOf = new Function(`return ${pictureCode}`)();
  const docs = new Function(`${code}\nreturn { loadCharacter, addCharacter, play, frameData };`)();
  const { meta } = await (await fetch("knight.json")).json();
  const sheetOf = (layer) =>
    meta.layers.find(({ name }) => name === layer).json.replace(".json", "");
  const scene = await new Promise((resolve) => {
    const scene = {
      preload() {
        const names = swaps.flatMap(({ outfit, weapon }) => [outfit, sheetOf(weapon)]);
        for (const name of new Set(names)) docs.loadCharacter(this, name);
      },
      create() {
        resolve(this);
      },
    };
    const look = { width, height, transparent: true, pixelArt: true };
    new Phaser.Game({ type: Phaser.WEBGL, audio: { noAudio: true }, ...look, scene });
  });
  scene.game.loop.sleep();
  let worn, now = performance.now();
  const [knight] = places.map(({ x, y, flipped }) => {
    const lead = docs.addCharacter(scene, "knight", x, y).setVisible(false);
    docs.play(lead, "run", flipped);
    const [body, held] = [0, 1].map(() => scene.add.sprite(x, y, "knight", "0"));
    scene.events.on("postupdate", () => {
      body.setTexture(worn.outfit, lead.frame.name).setFlipX(lead.flipX);
      held.setTexture(sheetOf(worn.weapon), lead.frame.name).setFlipX(lead.flipX);
    });
    return { lead, body };
  });
  const copy = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  return Array.from({ length: steps }, (_, step) => {
    worn = swaps.findLast((swap) => swap.step <= step);
    scene.game.step(now += 1000 / 60, 1000 / 60);
    copy.clearRect(0, 0, width, height);
    copy.drawImage(scene.game.canvas, 0, 0);
    const { hand } = docs.frameData(knight.body).points,
      { displayOriginX, displayOriginY } = knight.body;
    return {
      picture: pictureOf(copy.getImageData(0, 0, width, height).data),
      frame: knight.lead.anims.currentFrame.index - 1,
      hand: { x: Math.round(hand.x - displayOriginX), y: Math.round(hand.y - displayOriginY) },
    };
  });
}

/** Runs in the page. Draws a map, and drops a box on it. */
async function landInPhaser({ width, height }) {
  const { Phaser } = globalThis;
  const scene = await new Promise((resolve) => {
    const scene = {
      preload() {
        this.load.tilemapTiledJSON("map", "level/map.tmj").image("tiles", "level/map_tiles.png");
      },
      create() {
        resolve(this);
      },
    };
    const look = { width, height, transparent: true, pixelArt: true };
    const physics = { default: "matter" };
    new Phaser.Game({ type: Phaser.CANVAS, audio: { noAudio: true }, physics, ...look, scene });
  });
  scene.game.loop.sleep();
  const map = scene.make.tilemap({ key: "map" });
  const layer = map.createLayer("Terrain", map.addTilesetImage("dirt", "tiles"));
  scene.matter.world.convertTilemapLayer(layer.setCollisionFromCollisionGroup());
  const box = scene.matter.add.rectangle(24, 4, 8, 8);
  for (let step = 0; step < 120; step++) scene.matter.step(1000 / 60);
  scene.game.step(performance.now(), 0);
  const { data } = scene.game.context.getImageData(0, 0, width, height);
  return { pixels: [...data], floor: Math.round(box.position.y + 4) };
}

Deno.test("Phaser and PixiJS in a browser", async (t) => {
  await using dir = await scratch();
  await exportAnimations(KNIGHT, dir.path, { to: ["sheet"], name: "knight" });
  await Deno.writeTextFile(dir.join("package.json"), JSON.stringify({ dependencies: ENGINES }));
  await Deno.writeTextFile(
    dir.join("index.html"),
    `<!doctype html><script src="node_modules/phaser/dist/phaser.min.js"></script>
    <script src="node_modules/pixi.js/dist/pixi.min.js"></script>`,
  );
  const install = await new Deno.Command(Deno.execPath(), { args: ["install"], cwd: dir.path })
    .output();
  assert.ok(install.success, new TextDecoder().decode(install.stderr));

  let sheets = dir.path;
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    const { pathname } = new URL(url);
    return Deno.readFile(dir.join(pathname)).catch(() => Deno.readFile(join(sheets, pathname)))
      .then((bytes) => new Response(bytes), () => new Response(null, { status: 404 }));
  });
  await using browser = await chromium.launch({
    executablePath: Deno.env.get("PATH").split(delimiter).map((bin) => join(bin, "chromium")).find(
      existsSync,
    ),
  });
  const inPage = async (work, argument) => {
    await using page = await browser.newPage();
    const warnings = [];
    page.on("console", (line) => /already/i.test(line.text()) && warnings.push(line.text()));
    await page.goto(`http://127.0.0.1:${server.addr.port}/index.html`);
    const result = await page.evaluate(work, argument);
    assert.deepEqual(warnings, [], "keys collide");
    return result;
  };

  await t.step("load the same sheet", async () => {
    for (const read of [readWithPhaser, readWithPixi]) {
      assert.deepEqual(await inPage(read), {
        animations: { walk: [[0, 83], [4, 84], [8, 83]], [ODD]: [[12, 50], [16, 200]] },
        pivot: [0.5, 1],
      }, read.name);
    }
  });

  await t.step("Phaser draws a map from its JSON, and a box lands on the ground", async () => {
    const set = await tileset(join(ROOT, "recipes", "tiles", "dirt.png"), "none");
    const map = await tileMap(["....#.", "......", "####.#", "######"], set);
    await saveMap(map, dir.join("level"));
    const { width, height, data } = map.image;
    assert.deepEqual(await inPage(landInPhaser, { width, height }), {
      pixels: [...data],
      floor: 32,
    });
  });

  await t.step("draw the example's character on one foot point, flipped or trimmed", async () => {
    for await (const { folder, stage, reels } of stages("sheet")) {
      sheets = join(folder, "sheet");
      for (const engine of ["Phaser", "PixiJS"]) {
        const given = { engine, code: snippet(`// ${engine}`), pictureCode: `${pictureOf}`, stage };
        assertPlayed(engine, await inPage(playInPage, given), stage, reels);
      }
    }
  });

  await t.step("swap the knight's weapon and outfit in mid-run", async () => {
    await using folder = await scratch();
    const { stage, reels } = await armoury(folder, "sheet");
    sheets = folder.join("sheet");
    const given = { code: snippet("// Phaser"), pictureCode: `${pictureOf}`, stage };
    assertSwapped("Phaser", await inPage(swapInPhaser, given), stage, reels);
  });
});
