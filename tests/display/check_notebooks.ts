// Checks the executed notebooks named as arguments. A notebook that ran to its end may still have
// lost a picture or kept a progress line.
import assert from "node:assert/strict";

for (const path of Deno.args) {
  const source = await Deno.readTextFile(path);
  const cells = JSON.parse(source).cells.filter(({ cell_type }) => cell_type === "code");
  for (const cell of cells) {
    const endsInName = /^\w+;?$/.test(cell.source.at(-1) ?? "");
    assert.ok(!endsInName || cell.outputs.length, `${path} lost the result of ${cell.id}`);
  }
  const outputs = cells.flatMap((cell) => cell.outputs);
  for (const { output_type, name, text, data } of outputs) {
    assert.notEqual(name, "stderr", `${path} printed an error: ${text}`);
    assert.notEqual(output_type, "display_data", `${path} kept progress: ${data?.["text/plain"]}`);
    if (output_type !== "execute_result") continue;
    assert.ok(data["text/html"] && data["image/png"], `${path} has a result with no view`);
  }
  assert.ok(outputs.some(({ data }) => data), `${path} shows nothing`);
  assert.ok(source.length < 2e6, `${path} is over 2 MB`);
  console.log(`${path.split("/").pop()}: ${outputs.length} outputs, ${source.length >> 10} kB`);
}
