// The baseline: decodes every PNG of a folder and does nothing else.
// Arguments: `imagescript` or `sharp`, and the folder.
const [library, folder] = Deno.args;

async function decoder(): Promise<(png: Uint8Array) => Promise<unknown>> {
  if (library === "imagescript") return (await import("imagescript")).default.Image.decode;
  const { default: sharp } = await import("sharp");
  return (png) => sharp(png).ensureAlpha().raw().toBuffer();
}

const decode = await decoder();
await Promise.all(
  [...Deno.readDirSync(folder)].map(async ({ name }) =>
    decode(await Deno.readFile(`${folder}/${name}`))
  ),
);
