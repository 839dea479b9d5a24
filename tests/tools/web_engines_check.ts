import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { exportAnimations } from "../../lib/output/export/export.ts";
import { KNIGHT, ODD } from "../output/export/knight.ts";
import { scratch } from "../support/cli.ts";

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

Deno.test("Phaser and PixiJS load the same sheet in a browser", async () => {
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

  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    ({ url }) =>
      Deno.readFile(dir.join(new URL(url).pathname))
        .then((bytes) => new Response(bytes), () => new Response(null, { status: 404 })),
  );
  await using browser = await chromium.launch({
    executablePath: Deno.env.get("PATH").split(delimiter).map((bin) => join(bin, "chromium")).find(
      existsSync,
    ),
  });
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.addr.port}/index.html`);
  for (const read of [readWithPhaser, readWithPixi]) {
    assert.deepEqual(await page.evaluate(read), {
      animations: { walk: [[0, 83], [4, 84], [8, 83]], [ODD]: [[12, 50], [16, 200]] },
      pivot: [0.5, 1],
    }, read.name);
  }
});
