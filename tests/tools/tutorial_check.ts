// Follows docs/tutorial.md as a reader would: its commands and files are taken from the page.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { ROOT, scratch } from "../support/cli.ts";

const PAGE = (await Deno.readTextFile(join(ROOT, "docs/tutorial.md"))).replaceAll("\r\n", "\n");
const BLOCKS = [...PAGE.matchAll(/(?:`([\w.]+)`:\s+)?^```(\w+)\n([^]*?)^```/gm)]
  .map(([, file, language, code]) => ({ file, language, code }));

/** The page's shell commands, and between them the saving of each block that has a file's name. */
const STEPS = BLOCKS.flatMap(({ file, language, code }) =>
  language === "sh"
    ? [code]
    : file && /^(json|html)$/.test(language)
    ? [`cat > ${file} <<'END'\n${code}END\n`]
    : []
);

function shell(script, cwd, options = {}) {
  const PATH = [dirname(Deno.execPath()), Deno.env.get("PATH")].join(delimiter);
  const env = { PATH, COMFY_URL: "", SPRITEREEL_CACHE: join(cwd, "cache") };
  // The tests' own task has set INIT_CWD, which a reader's shell has not.
  return new Deno.Command("sh", {
    args: ["-ec", `unset INIT_CWD\n${script}`],
    cwd,
    env,
    ...options,
  });
}

async function run(script, cwd) {
  const { success, stdout, stderr } = await shell(script, cwd).output();
  assert.ok(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}

function freePort() {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

async function untilServed(url) {
  for (let tries = 0; tries < 600; tries++) {
    const response = await fetch(url).catch(() => sleep(100));
    if (response) return response.body.cancel();
  }
  assert.fail(`Nothing serves ${url}.`);
}

Deno.test("the tutorial ends with a character who walks under the arrow keys", async () => {
  await using clone = await scratch();
  for (const name of ["deno.json", "deno.lock"]) {
    await Deno.copyFile(join(ROOT, name), clone.join(name));
  }
  await run(`for name in lib recipes workflows; do cp -R "${ROOT}/$name" .; done`, clone.path);
  const printed = await run(`${STEPS.slice(0, -1).join("")}pwd`, clone.path);
  const folder = printed.trim().split("\n").at(-1);
  for (const [, path] of PAGE.matchAll(/`((?:first|art)\/[\w./]+)`/g)) {
    assert.ok(existsSync(join(folder, path)), path);
  }

  // The CDN is answered from the npm package that it serves.
  const [cdn, version, path] = PAGE.match(
    /https:\/\/cdn\.jsdelivr\.net\/npm\/phaser@([\d.]+)([^"]+)/,
  );
  await using engine = await scratch();
  const dependencies = { phaser: version };
  await Deno.writeTextFile(engine.join("package.json"), JSON.stringify({ dependencies }));
  await run("deno install", engine.path);

  const port = freePort(), url = `http://127.0.0.1:${port}`;
  await using _server = shell(`exec ${STEPS.at(-1).replace("8080", port)}`, folder, {
    stdout: "null",
  }).spawn();
  await untilServed(url);
  await using browser = await chromium.launch({
    executablePath: Deno.env.get("PATH").split(delimiter).map((bin) => join(bin, "chromium"))
      .find(existsSync),
  });
  const page = await browser.newPage(), errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.route(
    cdn,
    (route) => route.fulfill({ path: engine.join(`node_modules/phaser${path}`) }),
  );
  await page.goto(url);
  const until = (state) => page.waitForFunction(`hero && ${state}`);
  const playing = (name) => `hero.anims.isPlaying && hero.anims.getName() === "${name}"`;

  await until(playing("idle"));
  const ways = [
    ["ArrowRight", "x", 1, false],
    ["ArrowLeft", "x", -1, true],
    ["ArrowUp", "y", -1, true],
    ["ArrowDown", "y", 1, true],
  ];
  for (const [key, axis, sign, flipped] of ways) {
    const from = await page.evaluate(`hero.${axis}`);
    await page.keyboard.down(key);
    await until(`${playing("walk")} && hero.anims.currentFrame.index > 2`);
    await until(`(hero.${axis} - ${from}) * ${sign} > 10`);
    assert.equal(await page.evaluate("hero.flipX"), flipped, key);
    await page.keyboard.up(key);
    await until(playing("idle"));
  }

  await page.evaluate(`void hero.on("animationcomplete", ({ key }) => globalThis.ended = key)`);
  await page.keyboard.press("Space");
  await until(`globalThis.ended === "slash" && ${playing("idle")}`);
  assert.equal(await page.evaluate(`hero.anims.get("slash").frames[1].duration`), 250);
  assert.deepEqual(errors, []);
});
