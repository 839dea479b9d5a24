// The baseline: decodes every PNG of a folder with imagescript, and does nothing else.
import imagescript from "imagescript";

const [folder] = Deno.args;
await Promise.all(
  [...Deno.readDirSync(folder)].map(async ({ name }) =>
    imagescript.Image.decode(await Deno.readFile(`${folder}/${name}`))
  ),
);
