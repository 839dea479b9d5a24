import type { Repair } from "../../apps/repair/repair.ts";
import { count } from "../../base/phrases.ts";
import { mapPixels, packColor } from "../../image/bitmap.ts";
import { paste } from "../../image/geometry.ts";
import { asShown } from "../../image/layers.ts";
import {
  captioned,
  column,
  noteLines,
  picture,
  playing,
  row,
  SMALL,
  text,
  type View,
} from "../view.ts";

const SIDE = 2 * SMALL;
const MASK_INK = packColor([255, 0, 128]);

/** The frame, its mask and the repaired animation, above every candidate. */
export function repairView(repair: Repair): View {
  const { animation, frame, before, mask, candidates, chosen, notes } = repair;
  const masked = paste(
    { ...before, data: before.data.slice() },
    mapPixels(mask, (word) => word && MASK_INK),
  );
  const cards = candidates.map(({ image, animation: { score }, changed }, i) =>
    captioned(
      picture(image, SIDE, `Candidate ${i}`),
      `${i}: ${score.score.toFixed(2)}, ${count(changed, "pixel")}`,
      i === chosen,
    )
  );
  return column([
    text(`Repair of frame ${frame}: candidate ${chosen} is applied`, "title"),
    row([
      captioned(picture(before, SIDE, "The frame before"), "Before"),
      ...mask.data.includes(0) ? [captioned(picture(masked, SIDE, "The mask"), "Mask")] : [],
      captioned(playing(asShown(animation), animation.durations, SIDE, "The result"), "Animation"),
    ], 12),
    text("Each candidate, with the animation's score and the pixels that it changes:"),
    { ...row(cards, 12), wrapAt: 720 },
    ...noteLines(notes),
  ]);
}
