import { useEffect, useState } from "preact/hooks";
import { get, type Resources, wordsOf } from "./api.ts";

/** Neither is set until the first answer. */
export interface Fetched<T> {
  readonly value?: T;
  readonly error?: string;
}

/** Fetches a resource, and again when `version` changes. The earlier value shows meanwhile. */
export function useResource<K extends keyof Resources>(
  name: K,
  run?: string,
  version?: string,
): Fetched<Resources[K]> {
  const [fetched, setFetched] = useState<Fetched<Resources[K]>>({});
  useEffect(() => {
    let wanted = true;
    get(name, run).then(
      (value) => wanted && setFetched({ value }),
      (error) => wanted && setFetched(({ value }) => ({ value, error: wordsOf(error) })),
    );
    return () => {
      wanted = false;
    };
  }, [name, run, version]);
  return fetched;
}
