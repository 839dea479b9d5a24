// Work on a run that its frames do not show yet, such as a half-painted rig. It belongs to a revision,
// so undo and redo take it in turn with every other change.

import { isDeepStrictEqual } from "node:util";
import { keyOf, type RunDocument } from "./document.ts";

/** JSON values by name. In a change, `null` removes one. */
export type DraftValues = Readonly<Record<string, unknown>>;

/** The head's drafts. They are unchecked: a document may have come from anyone. */
export function draftsIn({ head, content }: RunDocument): DraftValues {
  return Object.fromEntries(
    Object.entries(head!.drafts ?? {}).map(([name, key]) => [name, content.drafts?.[key]]),
  );
}

/** Changes drafts as a step of undo. A head newer than revision `since` is that step already. */
export function putDrafts(doc: RunDocument, changes: DraftValues, since = doc.content.last): void {
  const { content } = doc, head = doc.head!, keys = { ...head.drafts };
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) delete keys[name];
    else (content.drafts ??= {})[keys[name] = keyOf(value)] = value;
  }
  if (isDeepStrictEqual(keys, head.drafts ?? {})) return;
  const drafts = Object.keys(keys).length ? keys : undefined;
  if (head.id > since) return void (head.drafts = drafts);
  content.head = ++content.last;
  content.revisions.push({ ...head, id: content.head, parent: head.id, drafts });
}
