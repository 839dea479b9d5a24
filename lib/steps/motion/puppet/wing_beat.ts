import { clamp } from "../../../base/numbers.ts";
import { type Cel, centreOf, grown, merged, only, trim } from "./cel.ts";
import { restCel } from "./figure.ts";
import type { Rig, Wing } from "./rig.ts";
import { mend, scale, warp } from "./warp.ts";

/** One moment of a wing beat. */
export interface Stroke {
  /** From 1, the top of the beat, to -1, the bottom. */
  readonly lift: number;
  /** How far the tip trails, in radians; positive is above the rest of the wing. */
  readonly trail: number;
  /** The share of its length that shows: a wing folds on its way up. */
  readonly spread: number;
}

function beatWing(
  rig: Rig,
  wing: Wing,
  stroke: Stroke,
  vigour: number,
): { cel: Cel; near: boolean } {
  const own = new Set(wing.pixels),
    cel = trim(only(restCel(rig), (i) => own.has(i))),
    { width } = rig.skin;
  const root = { x: wing.root.x + 0.5, y: wing.root.y + 0.5 }, centre = centreOf(cel);
  const drawn = Math.atan2(root.y - centre.y, Math.abs(centre.x - root.x));
  const paired = rig.wings.some(({ side }) => side !== wing.side);
  if (rig.sideView && drawn > (paired ? 0.9 : 0.6)) {
    // A raised wing seen from the side beats towards the viewer: it shortens, and then hangs down.
    const wanted = 1 + (stroke.lift - 1) * 0.95 * Math.min(1, vigour);
    const height = (wanted < 0 ? -1 : 1) * Math.max(0.3, Math.abs(wanted) * stroke.spread);
    return { cel: height === 1 ? cel : scale(cel, root, 1, height), near: height < 0 };
  }
  if (cel.width < cel.height * 0.8 && drawn > 0) {
    // A short wing that lies along the flank would turn into the body, so it flicks over instead.
    const height = Math.sign(stroke.lift) * Math.abs(stroke.lift) ** (0.4 * vigour);
    return { cel: height === 1 ? cel : scale(cel, root, 1, height), near: false };
  }
  const length = wing.pixels.reduce(
    (most, i) => Math.max(most, Math.hypot(i % width - wing.root.x, (i / width | 0) - wing.root.y)),
    1,
  );
  const turn = (clamp(drawn, -0.2, 0.2) - 0.1 - drawn + 0.75 * stroke.lift) * vigour;
  // A stubby wing is too stiff to curl or fold.
  const supple = vigour * clamp((length - 7) / 7, 0, 1), spread = 1 - (1 - stroke.spread) * supple;
  const box = grown({ ...root, width: 0, height: 0 }, length + 1);
  const turned = warp(cel, box, (x, y) => {
    const dx = (x - root.x) * wing.side, dy = root.y - y, far = Math.hypot(dx, dy) / spread;
    const angle = Math.atan2(dy, dx) - turn - stroke.trail * supple * (far / length) ** 2;
    return { x: root.x + wing.side * far * Math.cos(angle), y: root.y - far * Math.sin(angle) };
  });
  return { cel: turned, near: false };
}

/** The sprite with its wings turned about their roots. A `vigour` of 0 leaves them as drawn. */
export function withWings(rig: Rig, stroke: Stroke, vigour: number): Cel {
  if (!vigour) return restCel(rig);
  const winged = new Set(rig.wings.flatMap(({ pixels }) => pixels));
  const wings = rig.wings.map((wing) => beatWing(rig, wing, stroke, vigour));
  const cels = [
    ...wings.filter(({ near }) => !near).map(({ cel }) => cel),
    only(restCel(rig), (i) => !winged.has(i)),
    ...wings.filter(({ near }) => near).map(({ cel }) => cel),
  ];
  return mend(merged(cels), rig.skin);
}
