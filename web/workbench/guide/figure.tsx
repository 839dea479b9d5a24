import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { clamp } from "../../../lib/base/numbers.ts";
import type { GuideDraft } from "../../../lib/display/workbench/protocol.ts";
import {
  BONES,
  type Joint,
  type Skeleton,
  skeletonOf,
  turnTowards,
} from "../../../lib/puppet/keyframes/body.ts";
import type { Stance } from "../../../lib/puppet/keyframes/timeline.ts";
import { takeArrow } from "../pointer.ts";

interface Props {
  readonly draft: GuideDraft;
  readonly frame: number;
  readonly stance: Stance;
  readonly showsNames: boolean;
  /** `was` has the angle that the turned joint had before. */
  readonly onChange: (stance: Stance, was?: Stance["angles"]) => void;
  readonly onEnd: () => void;
}

/** Degrees and body heights for each press of an arrow key. */
const NUDGE = { angle: 5, root: 0.02 };

/** The far limbs lie under the near ones. */
const JOINTS = (Object.keys(BONES) as Joint[]).sort((a, b) =>
  Number(b.startsWith("left")) - Number(a.startsWith("left"))
);

/** The skeleton on the puppet's limbs. Dragging a bone's end turns it, and the hips move the body. */
export function Figure({ draft, frame, stance, showsNames, onChange, onEnd }: Props): JSX.Element {
  const { body, view, side, origin, frames, skeletons, unseen } = draft;
  const shown = Math.min(frame, frames.length - 1), skeleton = skeletons[shown], radius = side / 70;
  const svg = useRef<SVGSVGElement>(null);
  /** The pose when the drag began. Turning a leg lifts the body, so the present one would slip away. */
  const grabbed = useRef<{ stance: Stance; skeleton: Skeleton; toArt: DOMMatrix } | undefined>(
    undefined,
  );
  const [pull, setPull] = useState<{ joint: Joint; to: DOMPoint }>();

  /** Seen from behind, the right limbs are at the right, and so swing outward the other way. */
  const wayOf = (joint: Joint, { right_hip, left_hip }: Skeleton): number =>
    view !== "side" && joint.includes("_") && right_hip.x > left_hip.x ? -1 : 1;

  function turn(from: Stance, drawn: Skeleton, joint: Joint, by: number): void {
    let was = from.angles[joint] ?? 0;
    if (from.angles[joint] === undefined && /hip|shoulder/.test(joint)) {
      // A limb that no key names is as the artist drew it, which is seldom straight down.
      const straight = skeletonOf(body, from, view),
        [root, end] = [drawn[joint], drawn[BONES[joint]]];
      const along = {
        x: straight[joint].x + end.x - root.x,
        y: straight[joint].y + end.y - root.y,
      };
      was = Math.round(wayOf(joint, drawn) * turnTowards(straight, joint, along, view));
    }
    onChange({ ...from, angles: { ...from.angles, [joint]: Math.round(was + by) } }, {
      [joint]: was,
    });
  }

  const move = (from: Stance, forward: number, up: number): void =>
    onChange({
      ...from,
      root: [clamp(from.root[0] + forward, -2, 2), clamp(from.root[1] + up, 0, 2)],
    });

  function drag(event: PointerEvent, joint?: Joint): void {
    if (!grabbed.current) return;
    const { stance, skeleton, toArt } = grabbed.current, { spine } = skeleton;
    const to = new DOMPoint(event.clientX, event.clientY).matrixTransform(toArt);
    if (!joint) return move(stance, (to.x - spine.x) / body.height, (spine.y - to.y) / body.height);
    setPull({ joint, to });
    turn(stance, skeleton, joint, wayOf(joint, skeleton) * turnTowards(skeleton, joint, to, view));
  }

  function nudge(event: KeyboardEvent, joint?: Joint): void {
    const by = takeArrow(event);
    if (!by) return;
    if (joint) turn(stance, skeleton, joint, (by.x - by.y) * NUDGE.angle);
    else move(stance, by.x * NUDGE.root, -by.y * NUDGE.root);
    onEnd();
  }

  const handle = (joint?: Joint) => {
    const point = joint ? BONES[joint] : "spine", name = joint ? point.replace("_", " ") : "hips";
    const { x, y } = skeleton[point], out = x < skeleton.spine.x ? -1 : 1;
    return (
      <>
        <circle
          cx={x}
          cy={y}
          tabindex={0}
          aria-label={name}
          onPointerDown={(event) => {
            event.currentTarget.setPointerCapture(event.pointerId);
            grabbed.current = { stance, skeleton, toArt: svg.current!.getScreenCTM()!.inverse() };
          }}
          onPointerMove={(event) => drag(event, joint)}
          onLostPointerCapture={() => {
            setPull(grabbed.current = undefined);
            onEnd();
          }}
          onKeyDown={(event) => nudge(event, joint)}
        />
        <text
          x={x + out * radius * 2}
          y={y + radius / 2}
          data-end={!/knee|elbow/.test(name)}
          stroke-width={radius / 3}
          text-anchor={out < 0 ? "end" : "start"}
        >
          {name}
        </text>
      </>
    );
  };

  const corner = { x: -origin.x, y: -origin.y }, floor = body.height;
  return (
    <svg
      ref={svg}
      class="wb-figure"
      data-names={showsNames}
      style={{ "--handle": `${radius}px` }}
      viewBox={`${corner.x} ${corner.y} ${side} ${side}`}
    >
      <image href={frames[shown]} {...corner} width={side} height={side} />
      <line class="wb-floor" x1={corner.x - side} x2={corner.x + 2 * side} y1={floor} y2={floor} />
      {pull && (
        <line
          class="wb-pull"
          x1={skeleton[pull.joint].x}
          y1={skeleton[pull.joint].y}
          x2={pull.to.x}
          y2={pull.to.y}
        />
      )}
      {JOINTS.map((joint) => {
        const from = skeleton[joint], to = skeleton[BONES[joint]];
        const limb = joint.replace(/shoulder|elbow/, "arm").replace(/hip|knee/, "leg");
        return (
          <g key={joint} data-side={joint.split("_")[0]} data-unseen={unseen.includes(limb)}>
            <line x1={from.x} y1={from.y} x2={to.x} y2={to.y} />
            {handle(joint)}
          </g>
        );
      })}
      <g>{handle()}</g>
    </svg>
  );
}
