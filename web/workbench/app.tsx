import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Opening } from "./banners.tsx";
import { GalleryPage } from "./gallery.tsx";
import { routeInHash } from "./route.ts";
import { RunPage } from "./run_page.tsx";
import { useResource } from "./session/use_resource.ts";

/** The run that the address names, or else the opened folder. */
export function App(): JSX.Element {
  const [route, setRoute] = useState(routeInHash);
  useEffect(() => {
    const update = () => setRoute(routeInHash());
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return route ? <RunPage key={route.run} {...route} inGallery /> : <Folder />;
}

function Folder(): JSX.Element {
  const { value: gallery, error } = useResource("runs");
  if (!gallery) return <Opening error={error} />;
  const isOneRun = gallery.runs.length === 1 && gallery.runs[0].run === "";
  return isOneRun ? <RunPage run="" inGallery={false} /> : <GalleryPage gallery={gallery} />;
}
