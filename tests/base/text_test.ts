import assert from "node:assert/strict";
import * as fc from "fast-check";
import iconv from "iconv-lite";
import { readJson } from "../../lib/base/files/read.ts";
import { decodeText } from "../../lib/base/files/text.ts";
import { scratch } from "../support/cli.ts";

const WESTERN = ["café", "héro.png", "größe", "ação", "à 90°", "it’s “fast” – …", "hyökkää", "œil"];
const CYRILLIC = ["герой.png", "бег", "БЕГ", "идёт", "рыцарь бежит вправо", "лицар біжить"];

const recipesWith = (word) => [`{"action":"${word}"}`, `// ${word}\n{ "action": "runs" }`];

Deno.test("a short recipe reads rightly in every encoding that holds its letters", () => {
  for (const [codePage, words] of [["windows-1252", WESTERN], ["windows-1251", CYRILLIC]]) {
    for (const text of ["{}", '{"seed":1}', ...words.flatMap(recipesWith)]) {
      for (const encoding of [codePage, "utf-8", "utf-16le", "utf-16be"]) {
        for (const addBOM of [false, true]) {
          assert.equal(decodeText(iconv.encode(text, encoding, { addBOM })), text, encoding);
        }
      }
    }
  }
});

Deno.test("valid UTF-8 is never taken for anything else", () => {
  const check = (action) => {
    const text = JSON.stringify({ action });
    assert.equal(decodeText(new TextEncoder().encode(text)), text);
  };
  fc.assert(fc.property(fc.string({ unit: "binary" }), check), { seed: 7 });
});

Deno.test("a code page that is not read is refused in a value, and harmless in a comment", async () => {
  await using dir = await scratch();
  for (const [encoding, word] of [["gbk", "向右奔跑的骑士"], ["euc-kr", "달리는 기사"]]) {
    const [inValue, inComment] = recipesWith(word);
    await Deno.writeFile(dir.join("r.json"), iconv.encode(inValue, encoding));
    await assert.rejects(readJson(dir.join("r.json"), "recipe"), /r.json has .* Save it as UTF-8/);
    await Deno.writeFile(dir.join("r.json"), iconv.encode(inComment, encoding));
    assert.deepEqual(await readJson(dir.join("r.json"), "recipe"), { action: "runs" });
  }
});
