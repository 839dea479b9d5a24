// Compiles the picker's inner loop to WebAssembly. The result is committed, so that running the
// project needs no compiler.

import { Buffer } from "node:buffer";
import asc from "assemblyscript/asc";

const FOLDER = new URL("../lib/vision/period/simd/", import.meta.url);

/** The module, in Base64. */
export async function compile(): Promise<string> {
  const source = await Deno.readTextFile(new URL("distance.as", FOLDER));
  const options = { optimizeLevel: 3, runtime: "stub", enable: ["simd"], initialMemory: 2 };
  const { error, stderr, binary } = await asc.compileString(source, options);
  if (error) throw new Error(`${stderr}`);
  return Buffer.from(binary!).toString("base64");
}

if (import.meta.main) {
  await Deno.writeTextFile(new URL("distance.json", FOLDER), `"${await compile()}"\n`);
}
