import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Opening } from "./banners.tsx";
import { GalleryPage } from "./gallery.tsx";
import { CharacterPage } from "./project/character.tsx";
import { StartPage } from "./project/start.tsx";
import { routeInHash } from "./route.ts";
import { RunPage } from "./run_page.tsx";
import { useResource } from "./session/use_answer.ts";

/** The page that the address names, or else the opened folder. */
export function App(): JSX.Element {
  const [route, setRoute] = useState(routeInHash);
  useEffect(() => {
    const update = () => setRoute(routeInHash());
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  const { run, character, start, runs } = route;
  if (run !== undefined) return <RunPage key={run} {...route} run={run} inGallery />;
  if (character) return <CharacterPage key={character} at={character} />;
  return start !== undefined || runs === undefined && "start" in document.body.dataset
    ? <StartPage />
    : <Folder />;
}

function Folder(): JSX.Element {
  const { value: gallery, error } = useResource("runs");
  if (!gallery) return <Opening error={error} />;
  const isOneRun = gallery.runs.length === 1 && gallery.runs[0].run === "";
  return isOneRun ? <RunPage run="" inGallery={false} /> : <GalleryPage gallery={gallery} />;
}
