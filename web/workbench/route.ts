// The open page is in the address's hash, so that reload and Back work.

export const GALLERY_HASH = "#runs";
export const START_HASH = "#start";

/** A run of the gallery. It keeps its card's label, since a sweep's cell has a digest for a name. */
export interface Route {
  readonly run: string;
  readonly label?: string;
  /** The folder of the character that it was opened from. */
  readonly character?: string;
}

export function hashOf(route: Partial<Route>): string {
  return `#${new URLSearchParams(route)}`;
}

export function routeInHash(): Partial<Route> & {
  readonly start?: string;
  readonly runs?: string;
} {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}
