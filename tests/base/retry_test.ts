import assert from "node:assert/strict";
import { renameWithRetry, retryWhileBlocked } from "../../lib/base/files/write.ts";

const SHARING = new Error("The file is being used by another process. (os error 32): rename");
const DENIED = new Deno.errors.PermissionDenied("Access is denied. (os error 5)");

function failing(...errors) {
  const change = () =>
    ++change.calls > errors.length ? Promise.resolve() : Promise.reject(errors[change.calls - 1]);
  change.calls = 0;
  return change;
}

Deno.test("on Windows, a change that a scanner blocks is tried until it works", async () => {
  const change = failing(DENIED, SHARING, DENIED);
  await retryWhileBlocked(change, "windows");
  assert.equal(change.calls, 4);
});

Deno.test("a failure that waiting cannot cure is reported at once", async () => {
  for (const [error, os] of [[DENIED, "linux"], [new Deno.errors.NotFound(), "windows"]]) {
    const change = failing(error);
    await assert.rejects(retryWhileBlocked(change, os), error);
    assert.equal(change.calls, 1);
  }
});

Deno.test("renameWithRetry moves a file that was busy at first", async () => {
  const folder = await Deno.makeTempDir();
  const rename = Deno.rename;
  const busy = failing(new Deno.errors.Busy(), new Deno.errors.Busy());
  Deno.rename = (from, to) => busy().then(() => rename(from, to));
  try {
    await Deno.writeTextFile(`${folder}/a`, "text");
    await renameWithRetry(`${folder}/a`, `${folder}/b`);
    assert.equal(await Deno.readTextFile(`${folder}/b`), "text");
    assert.equal(busy.calls, 3);
  } finally {
    Deno.rename = rename;
    await Deno.remove(folder, { recursive: true });
  }
});
