/** What a notebook shows for a value, by MIME type. */
export type MimeBundle = Record<string, string>;

/** A result that a notebook can show. `kind` chooses the view. */
export interface Showable {
  readonly kind: string;
}

type Viewer = (value: Showable) => Promise<MimeBundle>;

let viewer: Viewer = (value) => Promise.resolve({ "text/plain": `[${value.kind}]` });

/** Chooses how results show themselves. `mod.ts` calls it, so that no step imports `display/`. */
export function setViewer(next: Viewer): void {
  viewer = next;
}

/** Makes `value` show itself when it is the last value of a notebook cell. */
export function showable<T extends Showable>(value: T): T {
  return Object.defineProperty(value, Symbol.for("Jupyter.display"), {
    value: () => viewer(value),
  });
}
