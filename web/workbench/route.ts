// The open run is in the address's hash, so that reload and Back work.

export const GALLERY_HASH = "#";

/** A run of the gallery. It keeps its card's label, since a sweep's cell has a digest for a name. */
export interface Route {
  readonly run: string;
  readonly label?: string;
}

export function hashOf({ run, label }: Required<Route>): string {
  return `#${new URLSearchParams({ run, label })}`;
}

export function routeInHash(): Route | undefined {
  const { run, label } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return run === undefined ? undefined : { run, label };
}
