import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { TakeCard } from "../../../lib/display/workbench/protocol.ts";
import { Button, VerdictBadge } from "../../shared/controls.tsx";
import { Player, zoomToFit } from "../../shared/player.tsx";
import type { BenchProps } from "../bench.ts";
import { useResource } from "../session/use_answer.ts";

/** The largest side of a take, in CSS pixels. */
const TAKE_SIDE = 120;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** The run's takes side by side, oldest first, playing in step. */
export function TakesPanel({ bench }: BenchProps): JSX.Element {
  const { value: takes, error } = useResource("takes", bench.run, bench.state.takesId);
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    list.current?.scrollTo({ left: list.current.scrollWidth });
  }, [takes?.length]);
  if (error || !takes) return <p class="wb-empty">{error ?? "Reading the takes…"}</p>;
  return (
    <ol class="wb-strip" ref={list} aria-label="Takes">
      {takes.map((card) => <Take key={card.take} bench={bench} card={card} />)}
    </ol>
  );
}

function Take({ bench, card }: BenchProps & { card: TakeCard }): JSX.Element {
  const { take, date, starred, current, changes, animation } = card;
  return (
    <li class="wb-take" aria-current={current}>
      <Player data={animation} zoom={zoomToFit(animation, TAKE_SIDE)} label={`Take ${take}`} />
      <div>
        <header title={WHEN.format(new Date(date))}>
          <b>Take {take}</b>
          <VerdictBadge {...animation} />
        </header>
        <ul class="wb-hint" aria-label="What differs from the take before">
          {changes.map((change, index) => <li key={index}>{change}</li>)}
        </ul>
        <span class="group">
          <Button
            icon="star"
            label={`Star take ${take}`}
            pressed={starred}
            onClick={() => bench.send({ type: "star", take, starred: !starred })}
          />
          <Button
            label={current ? undefined : `Restore take ${take}`}
            disabled={current}
            onClick={() => bench.send({ type: "restore", take })}
          >
            {current ? "Current" : "Restore"}
          </Button>
        </span>
      </div>
    </li>
  );
}
