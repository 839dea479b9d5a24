import type { JSX } from "preact";
import { count } from "../../lib/base/phrases.ts";
import type { Gallery, GalleryCard } from "../../lib/display/workbench/protocol.ts";
import { TryIt } from "../play/try_it.tsx";
import { VerdictBadge } from "../shared/controls.tsx";
import { Player, zoomToFit } from "../shared/player.tsx";
import { rolesIn } from "./roles.ts";
import { hashOf, START_HASH } from "./route.ts";
import { useResource } from "./session/use_answer.ts";
import { useTitle } from "./use_title.ts";

/** The largest side of an animation on a card, in CSS pixels. */
const CARD_SIDE = 152;

/** The runs of a sweep or a folder, playing in step. Each opens in the workbench. */
export function GalleryPage({ gallery }: { gallery: Gallery }): JSX.Element {
  const { title, runs } = gallery, characters = useResource("start").value?.characters;
  useTitle(title);
  return (
    <main class="wb">
      <header class="wb-header">
        <h1>{title}</h1>
        <span class="faint wb-saved">{count(runs.length, "run")}</span>
        <a href={START_HASH}>New character</a>
      </header>
      <div class="wb-gallery">
        {[...Map.groupBy(runs, ({ group }) => group)].map(([group, cards]) => (
          <section key={group}>
            <div class="wb-group">
              {group && <h2>{group}</h2>}
              {characters?.some(({ at }) => at === group) && (
                <a href={hashOf({ character: group })}>Open the character</a>
              )}
              {cards.some(({ animation }) => animation) && (
                <TryIt
                  character={group ?? ""}
                  load={() => rolesIn(gallery)}
                />
              )}
            </div>
            <div class="wb-cards">
              {cards.map((card) => <Card key={card.run} {...card} zoom={zoomFor(cards)} />)}
            </div>
          </section>
        ))}
      </div>
    </main>
  );
}

/** One zoom for a group, so that a character is the same size whatever margin a run has. */
export function zoomFor(cards: readonly GalleryCard[]): number {
  return Math.min(
    ...cards.flatMap(({ animation }) => animation ? zoomToFit(animation, CARD_SIDE) : []),
  );
}

export function Card(
  { run, label, animation, error, zoom, character }: GalleryCard & {
    zoom: number;
    character?: string;
  },
): JSX.Element {
  if (!animation) {
    return (
      <div class="wb-card">
        <b>{label}</b>
        <p class="wb-hint">{error}</p>
      </div>
    );
  }
  return (
    <a class="wb-card" href={hashOf({ run, label, ...character && { character } })}>
      <span class="wb-card-picture">
        <Player data={animation} zoom={zoom} label="" />
      </span>
      <b>{label}</b>
      <VerdictBadge {...animation} />
    </a>
  );
}
