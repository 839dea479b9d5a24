import { clamp } from "../../base/numbers.ts";
import type { Stroke } from "../keyframes/timeline.ts";
import type { Rig } from "../autorig/mod.ts";
import type { Part } from "../autorig/parts.ts";
import { type Cel, centreOf, grown } from "./cel.ts";
import { pieceOf } from "./pieces.ts";
import { remap, scale, warp } from "./warp.ts";

/** In pixels across. */
const SHORTEST_TURNED = 8;

/** A wing at one moment of its beat. It is `near` when it hangs in front of the body. */
export function beatWing(rig: Rig, part: Part, stroke: Stroke): { cel: Cel; near: boolean } {
  const wing = rig.wings.find(({ pixels }) => pixels[0] === part.pixels[0])!;
  const cel = pieceOf(rig, part), { width } = rig.skin, { strength } = stroke;
  const root = { x: wing.root.x + 0.5, y: wing.root.y + 0.5 }, centre = centreOf(cel);
  const drawn = Math.atan2(root.y - centre.y, Math.abs(centre.x - root.x));
  const paired = rig.wings.some(({ side }) => side !== wing.side);
  if (rig.sideView && drawn > (paired ? 1.1 : 0.6)) {
    // A raised wing seen from the side beats towards the viewer: it shortens, and then hangs down.
    const wanted = 1 + (stroke.lift - 1) * 0.95 * Math.min(1, strength);
    const height = (wanted < 0 ? -1 : 1) * Math.max(0.55, Math.abs(wanted) * stroke.spread);
    // It shrinks towards its lower edge, or a slit would open between it and the back.
    const hinge = height > 0 ? { x: root.x, y: cel.y + cel.height } : root;
    return { cel: height === 1 ? cel : scale(cel, hinge, 1, height), near: height < 0 && !paired };
  }
  if (cel.width < SHORTEST_TURNED) {
    // A small wing would be mush if it turned, so its columns slide up and down.
    const slope = (0.75 * stroke.lift - 0.15) * strength;
    return {
      near: false,
      cel: remap(cel, grown(cel, cel.width), (x, y) => {
        const u = x - cel.x,
          v = y - cel.y + Math.round(slope * Math.max(0, (x - wing.root.x) * wing.side + 0.5));
        return u < 0 || u >= cel.width || v < 0 || v >= cel.height ? -1 : v * cel.width + u;
      }),
    };
  }
  const length = wing.pixels.reduce(
    (most, i) => Math.max(most, Math.hypot(i % width - wing.root.x, (i / width | 0) - wing.root.y)),
    1,
  );
  const turn = (clamp(drawn, -0.2, 0.2) - 0.1 - drawn + 0.75 * stroke.lift) * strength;
  // A stubby wing is too stiff to curl or fold.
  const supple = strength * clamp((length - 7) / 7, 0, 1),
    spread = 1 - (1 - stroke.spread) * supple;
  const box = grown({ ...root, width: 0, height: 0 }, length + 1);
  const turned = warp(cel, box, (x, y) => {
    const dx = (x - root.x) * wing.side, dy = root.y - y, far = Math.hypot(dx, dy) / spread;
    const angle = Math.atan2(dy, dx) - turn - stroke.trail * supple * (far / length) ** 2;
    return { x: root.x + wing.side * far * Math.cos(angle), y: root.y - far * Math.sin(angle) };
  });
  return { cel: turned, near: false };
}
