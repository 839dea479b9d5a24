// The open run is in the address's hash, so that reload and Back work.

export const GALLERY_HASH = "#";

export function hashOf(run: string): string {
  return `#${new URLSearchParams({ run })}`;
}

export function runInHash(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get("run");
}
