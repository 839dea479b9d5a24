import { clamp } from "../../base/numbers.ts";
import { rounded } from "../../image/points.ts";
import type { Rig } from "../autorig/mod.ts";
import type { Part } from "../autorig/parts.ts";
import type { Stroke } from "../keyframes/timeline.ts";
import { centroidOf } from "../layer.ts";
import { type Cel, centreOf, grown } from "./cel.ts";
import { pieceOf } from "./pieces.ts";
import { remap, scale } from "./warp.ts";

/** A wing at one moment of its beat. It is `near` when it hangs in front of the body. */
export function beatWing(rig: Rig, part: Part, stroke: Stroke): { cel: Cel; near: boolean } {
  const sideOf = ({ pixels, joint }: Part): number =>
    centroidOf(rig.skin, pixels).x > joint.x ? 1 : -1;
  const root = rounded(part.joint), side = sideOf(part);
  const { lift, trail, spread, strength } = stroke,
    cel = pieceOf(rig, part),
    centre = centreOf(cel);
  const drawn = Math.atan2(root.y + 0.5 - centre.y, Math.abs(centre.x - root.x - 0.5));
  const paired = rig.wings.some((other) => sideOf(other) !== side);
  if (rig.sideView && drawn > (paired ? 1.1 : 0.6)) {
    // A raised wing seen from the side beats towards the viewer: it shortens, and then hangs down.
    const wanted = 1 + (lift - 1) * 0.95 * Math.min(1, strength);
    const height = (wanted < 0 ? -1 : 1) * Math.max(0.55, Math.abs(wanted) * spread);
    // It shrinks towards its lower edge, or a slit would open between it and the back.
    const hinge = { x: root.x, y: height > 0 ? cel.y + cel.height : root.y + 0.5 };
    return { cel: height === 1 ? cel : scale(cel, hinge, 1, height), near: height < 0 && !paired };
  }
  // Its columns slide up and down, the more the further out. Turning it would open a gap at the root.
  const length = side > 0 ? cel.x + cel.width - root.x : root.x + 1 - cel.x;
  const rest = length < 7 ? 0 : Math.tan(clamp(drawn, -0.5, 0.8)), top = Math.max(rest, 0.7);
  const slope = ((top - 0.7) / 2 + lift * (top + 0.7) / 2 - rest) * strength *
    (length < 5 ? 1.7 : 1);
  const shown = length > 7 ? 1 - (1 - spread) * Math.min(1, strength) : 1;
  const beaten = remap(cel, grown(cel, 3 * length), (x, y) => {
    const out = (x - root.x) * side, far = Math.max(0, out / shown + 0.5);
    const u = root.x + side * Math.round(out > 0 ? out / shown : out) - cel.x;
    const v = y - cel.y + Math.round(far * (slope + 0.6 * trail * strength * far / length));
    return u < 0 || u >= cel.width || v < 0 || v >= cel.height ? -1 : v * cel.width + u;
  });
  return { cel: beaten, near: false };
}
