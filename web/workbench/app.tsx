import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Opening } from "./banners.tsx";
import { GalleryPage } from "./gallery.tsx";
import { runInHash } from "./route.ts";
import { RunPage } from "./run_page.tsx";
import { useResource } from "./session/use_resource.ts";

/** The run that the address names, or else the opened folder. */
export function App(): JSX.Element {
  const [run, setRun] = useState(runInHash);
  useEffect(() => {
    const update = () => setRun(runInHash());
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return run === null ? <Folder /> : <RunPage key={run} run={run} inGallery />;
}

function Folder(): JSX.Element {
  const { value: gallery, error } = useResource("runs");
  if (!gallery) return <Opening error={error} />;
  const isOneRun = gallery.runs.length === 1 && gallery.runs[0].run === "";
  return isOneRun ? <RunPage run="" inGallery={false} /> : <GalleryPage gallery={gallery} />;
}
