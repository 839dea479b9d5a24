import type { Turn } from "../../apps/turn/turn.ts";
import { captioned, column, picture, row, text, type View } from "../view.ts";
import { noteLines, SMALL } from "./parts.ts";

/** Every view of a character, and where each comes from. */
export function turnView({ views, notes }: Turn): View {
  const cards = views.map(({ direction, image, origin }) =>
    captioned(picture(image, 2 * SMALL, direction), `${direction}: ${origin}`, origin === "source")
  );
  return column([
    text(`${views.length} directions`, "title"),
    { ...row(cards, 12), wrapAt: 720 },
    ...noteLines(notes),
  ]);
}
