import assert from "node:assert/strict";
import { exists } from "../../lib/base/files/write.ts";
import * as reel from "../../mod.ts";
import { heldPath, scratch, spritePath } from "../support/cli.ts";
import { startChromium, until } from "./jupyter_lab.ts";

for (const [width, colorScheme] of [[1280, "light"], [420, "dark"]]) {
  Deno.test(`in Chromium at ${width} px, a sprite becomes an exported character`, async () => {
    await using dir = await scratch();
    const bench = await reel.workbench(undefined, dir.path);
    await using _ = { [Symbol.asyncDispose]: bench.close };
    await using browser = await startChromium();
    const page = await browser.newPage({ viewport: { width, height: 800 }, colorScheme }),
      errors = [];
    page.on("pageerror", (error) => errors.push(error));
    const button = (name) => page.getByRole("button", { name, exact: true });
    const card = (name) => page.locator("a.wb-card", { hasText: name });
    const fits = async () =>
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    await page.goto(bench.url);
    await page.getByText("Set COMFY_URL").waitFor();

    await page.locator("input[type=file]").setInputFiles(spritePath("knight-unarmed"));
    await page.getByText("27×30").waitFor();
    await page.getByLabel("Name").fill("hero");
    await page.getByLabel("Or a sentence").fill("juggles");
    await page.getByRole("alert").getByText(/cannot act/).waitFor();
    await page.getByLabel("Or a sentence").fill("attacks");
    await page.getByText("3 animations").waitFor();
    await page.reload();
    await page.getByText("3 animations").waitFor();
    await fits();
    await button("Make it").click();

    await card("attacks").waitFor();
    await page.getByTitle("New action").fill("run");
    await page.keyboard.press("Enter");
    await card("run").waitFor();
    await page.getByLabel("Add a held thing…").setInputFiles(heldPath("sword"));
    await button("Remove sword").waitFor();
    await button("godot").click();
    await until(
      "the export",
      () => exists(dir.join("out/characters/hero/export/godot/hero_sword.tres")),
    );
    await button("Remove walk").click();
    await card("walk").waitFor({ state: "detached" });
    await button("Undo").click();
    await card("walk").waitFor();
    await page.getByRole("status").waitFor({ state: "detached" });
    await fits();

    await card("idle").click();
    await page.getByRole("link", { name: "Character" }).click();
    await button("Try it").click();
    await page.keyboard.down("ArrowRight");
    await page.getByText(/hero\/walk/).waitFor();
    assert.deepEqual(errors, []);
  });
}
