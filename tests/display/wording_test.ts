import assert from "node:assert/strict";
import { setCellWording } from "../../lib/base/errors.ts";
import { inArguments, inFlags, inOptions, reword } from "../../lib/display/wording.ts";
import * as reel from "../../mod.ts";
import { scratch, spritePath } from "../support/cli.ts";
import { pageOf } from "../support/workbench.ts";

/** As it is written, in a notebook, and on the page. */
const TEXTS = [
  [
    "try --no-hold, or another --seed",
    "try { hold: false }, or another `seed`",
    "try “Hold” off, or another “Seed”",
  ],
  [
    "A greater --frames keeps more. Try --stabilize drift.",
    'A greater `frames` keeps more. Try { stabilize: "drift" }.',
    "A greater “Frames” keeps more. Try “Stabilize” set to drift.",
  ],
  ["try leaving out --no-hold", "try { hold: true }", "try “Hold” on"],
  [
    'such as --action "runs fast".',
    'such as { action: "runs fast" }.',
    'such as “Sentence” set to "runs fast".',
  ],
  [
    "--sprite-backdrop none keeps it.",
    '{ sprite_backdrop: "none" } keeps it.',
    "“Sprite backdrop” set to none in the recipe keeps it.",
  ],
  [
    "Leave out --wan model=5b.",
    'Leave out { wan: { model: "5b" } }.',
    "Leave out “Wan” set to model=5b in the recipe.",
  ],
  ["edit --undo takes one back.", "undo() takes one back.", "Undo takes one back."],
  [
    "It needs a ComfyUI server. Give its address with --url or COMFY_URL (in code, pass { server } from connect()), or use --redraw none --raster local.",
    'It needs a ComfyUI server. Pass { server } from connect(), or use { redraw: "none", raster: "local" }.',
    "It needs a ComfyUI server. Open the workbench again with one, or use “Redraw” set to none and “Raster” set to local.",
  ],
  [
    "a higher --spend-limit (in code, spendLimit).",
    "a higher `spendLimit`.",
    "a higher spend limit setting.",
  ],
];

Deno.test("each reader is told what that reader can do", () => {
  for (const texts of TEXTS) {
    assert.deepEqual(["terminal", "notebook", "page"].map((one) => reword(texts[0], one)), texts);
  }
});

Deno.test("the page names a control in place of a schema's path", () => {
  assert.equal(
    reword("duration.3 must be a number.\nrig.face must be a box. Shorten body_palette.", "page"),
    "“Duration” (frame 3) must be a number.\n“Rig” (face) must be a box. Shorten “Body palette”.",
  );
});

Deno.test("a command line is told flags, and an assistant its tools' arguments", () => {
  assert.equal(
    inFlags("pixels.3 must be set.\nsprite.png is big. Shorten body_palette.", ["pixel", "sprite"]),
    "--pixel (frame 3) must be set.\nsprite.png is big. Shorten --body-palette.",
  );
  assert.equal(inFlags("pin, best_of had no effect."), "--pin, --best-of had no effect.");
  assert.equal(
    inArguments("Try --no-hold or edit --undo, or pass --url.", [{ key: "undo", kind: "switch" }]),
    "Try { hold: false } or edit { undo: true }, or pass --url.",
  );
});

Deno.test("a cell shows an error with options, and its message stays for other readers", () => {
  setCellWording(inOptions);
  const error = new reel.InputError("Try --no-hold.");
  setCellWording(undefined);
  assert.deepEqual([error.stack, error.message], [
    "InputError: Try { hold: false }.",
    "Try --no-hold.",
  ]);
});

Deno.test("files, and the flags of other programs, keep their names", () => {
  const text = "sprite.png is in a--frames/extra_colors. Start ComfyUI with --fp32-vae.";
  for (const reader of ["notebook", "page"]) assert.equal(reword(text, reader), text);
});

Deno.test("the workbench sends refusals and reasons in the page's terms", async () => {
  await using dir = await scratch();
  const run = await reel.animate({ sprite: spritePath("knight"), action: "runs", pick: [0, 0, 0] });
  const bench = await reel.workbench(run, dir.path), page = pageOf(bench);
  await using _ = { [Symbol.asyncDispose]: bench.close };
  for (const { animation } of [await page.get("state"), await page.saved()]) {
    assert.match(animation.reasons[0].text, /other frames in “Pick”/);
  }
  assert.match((await page.set({ extra_colors: "no colour" })).error, /^“Extra colours” /);
  const { error } = await page.edit({ duration: { 1: -5 } });
  assert.match(error, /^“Duration” \(frame 1\) must/);
});
