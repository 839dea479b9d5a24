import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const KERNEL = {
  argv: [Deno.execPath(), "jupyter", "--kernel", "--conn", "{connection_file}"],
  display_name: "Deno",
  language: "typescript",
};

/** The first of these programs that is on PATH. */
function find(...names) {
  const folders = Deno.env.get("PATH").split(delimiter);
  const path = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(
    existsSync,
  );
  if (!path) throw new Error(`This check needs ${names[0]} on PATH.`);
  return path;
}

/** Waits until `look` gives something true, and returns that. */
export async function until(what, look) {
  for (let tries = 0; tries < 1200; tries++) {
    const found = await look();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

/** The Chromium that is on PATH. */
export function startChromium() {
  return chromium.launch({ executablePath: find("chromium", "chromium-browser", "google-chrome") });
}

/** JupyterLab on loopback and a Chromium, with a copy of the checkout and settings of their own. */
export async function startLab(env = {}) {
  await using stack = new AsyncDisposableStack();
  const root = await Deno.makeTempDir(), home = join(root, "jupyter"), token = crypto.randomUUID();
  stack.defer(() => Deno.remove(root, { recursive: true }));
  const parts = ["deno.json", "deno.lock", "mod.ts", "lib", "notebooks", "recipes", "workflows"];
  await new Deno.Command("cp", { args: ["-R", ...parts, root] }).output();
  await Deno.mkdir(join(home, "kernels/deno"), { recursive: true });
  await Deno.writeTextFile(join(home, "kernels/deno/kernel.json"), JSON.stringify(KERNEL));

  const lab = new Deno.Command(find("jupyter-lab"), {
    args: [
      "--no-browser",
      "--allow-root",
      "--ip=127.0.0.1",
      "--expose-app-in-browser",
      "--log-level=ERROR",
      // These three would reach for the internet.
      "--LabApp.news_url=None",
      "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
      "--LabApp.extension_manager=readonly",
    ],
    cwd: root,
    env: {
      JUPYTER_TOKEN: token,
      JUPYTER_PATH: home,
      JUPYTER_DATA_DIR: home,
      JUPYTER_CONFIG_DIR: home,
      JUPYTER_RUNTIME_DIR: home,
      SPRITEREEL_CACHE: join(root, "cache"),
      COMFY_URL: "",
      COMFY_AUTH: "",
      ...env,
    },
    stdin: "null",
  }).spawn();
  stack.defer(async () => {
    lab.kill();
    await lab.status;
  });
  const { url } = await until(
    "JupyterLab",
    () =>
      Deno.readTextFile(join(home, `jpserver-${lab.pid}.json`)).then(JSON.parse).catch(() => {}),
  );
  const browser = await startChromium();
  stack.defer(() => browser.close());

  /** Opens a notebook, and waits until its kernel is ready. */
  async function open(name, height = 1400) {
    const page = await browser.newPage({ viewport: { width: 1100, height } });
    page.setDefaultTimeout(120_000);
    await page.goto(`${url}doc/tree/notebooks/${name}?token=${token}`);
    await page.waitForFunction(() =>
      globalThis.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === "idle"
    );
    const command = (id, args = {}) =>
      page.evaluate(([id, args]) => void globalThis.jupyterapp.commands.execute(id, args), [
        id,
        args,
      ]);
    return { page, command };
  }

  /** Adds a notebook with these cells of code. */
  function write(name, sources) {
    const cells = sources.map((source) => (
      { cell_type: "code", source, metadata: {}, outputs: [], execution_count: null }
    ));
    const metadata = { kernelspec: { name: "deno", display_name: "Deno" } };
    const notebook = { cells, metadata, nbformat: 4, nbformat_minor: 4 };
    return Deno.writeTextFile(join(root, "notebooks", name), JSON.stringify(notebook));
  }

  const owned = stack.move();
  return { root, browser, open, write, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}
