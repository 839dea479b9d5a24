import assert from "node:assert/strict";
import * as fc from "fast-check";
import iconv from "iconv-lite";
import { decodeText } from "../../lib/base/files/text.ts";

const WORDS = {
  "windows-1252": ["café", "héro.png", "größe", "ação", "à 90°", "it’s “fast” – …", "œil", "ÄÖÜ"],
  "windows-1251": ["рыцарь бежит вправо", "лицар біжить"],
  "gbk": ["向右奔跑的骑士"],
  "shift_jis": ["走る騎士"],
  "euc-kr": ["달리는 기사"],
};

const recipesWith = (word) => [`{"action":"${word}"}`, `// ${word}\n{ "action": "runs" }`];

Deno.test("a short recipe reads rightly in every encoding that holds its letters", () => {
  for (const [codePage, words] of Object.entries(WORDS)) {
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
