// How long a new skin takes on six actions of a 64 px character, beside making those actions.
// With a folder of strips of square cells, it also measures how well found maps carry a skin.

import { join } from "node:path";
import { animate, edit } from "../../mod.ts";
import { packedPixels } from "../../lib/image/bitmap.ts";
import { decodeImage, encodePng } from "../../lib/image/codec.ts";
import { splitRow } from "../../lib/image/geometry.ts";
import { enlarge } from "../../lib/image/resize.ts";
import { withSkin } from "../../lib/steps/dress/mod.ts";
import { scratch, spritePath } from "../support/cli.ts";

const read = async (path) => decodeImage(await Deno.readFile(path));

async function timed(label, work) {
  const began = performance.now(), result = await work();
  console.log(`${label.padEnd(36)}${((performance.now() - began) / 1000).toFixed(2)} s`);
  return result;
}

await using folder = await scratch();
for (const name of ["knight-unarmed", "knight-horned"]) {
  await Deno.writeFile(
    folder.join(`${name}.png`),
    await encodePng(enlarge(await read(spritePath(name)), 2)),
  );
}
const options = { sprite: folder.join("knight-unarmed.png"), sprite_scale: 1 };
const runs = await timed(
  "Baseline: six actions by the puppet",
  () =>
    Promise.all(
      ["idles", "walks", "runs", "jumps", "attacks", "dies"].map((action) =>
        animate({ ...options, action })
      ),
    ),
);
const skin = `data:image/png;base64,${
  (await Deno.readFile(folder.join("knight-horned.png"))).toBase64()
}`;
const withoutMaps = ({ provenance, ...run }) => ({
  ...run,
  provenance: { ...provenance, edited: { ...provenance.edited, maps: undefined } },
});
await timed(
  "A skin, by the puppet's maps",
  () => Promise.all(runs.map((run) => edit(run, { skin }))),
);
await timed(
  "A skin, by found maps",
  () => Promise.all(runs.map((run) => edit(withoutMaps(run), { skin }))),
);

// Usage: FOLDER A.png B.png…, strips of one motion by characters that share a body.
const [corpus, ...names] = Deno.args;
const strips = await Promise.all(names.map(async (name) => {
  const strip = await read(join(corpus, name));
  return splitRow(strip, strip.width / strip.height);
}));
for (const [a, frames] of strips.entries()) {
  for (const [b, truth] of strips.entries()) {
    if (a === b) continue;
    const made = withSkin(
      { frames, pivots: frames.map(() => ({ x: 0, y: 0 })), lockedTo: [] },
      frames[0],
      truth[0],
      { frame: 0 },
    );
    const [{ x, y }] = made.pivots, { width } = truth[0];
    let [same, all] = [0, 0];
    for (const [t, frame] of truth.entries()) {
      const got = packedPixels(made.frames[t]);
      packedPixels(frame).forEach((word, i) => {
        if (!word || !t) return;
        all++;
        same += +(word === got[(Math.floor(i / width) + y) * made.frames[t].width + i % width + x]);
      });
    }
    console.log(
      `${names[b]} on ${names[a]}: ${(100 * same / all).toFixed(1)}% of the artist's pixels`,
    );
  }
}
