// Three ways for a component to ask the server something that changes nothing.

import { useEffect, useRef, useState } from "preact/hooks";
import { get, type Resources, wordsOf } from "./api.ts";

/** The latest answer. An earlier `value` stays while the next is awaited, and beside an error. */
export interface Answer<T> {
  readonly value?: T;
  readonly error?: string;
  /** Whether the question has changed since. */
  readonly isStale: boolean;
}

type Keyed<T> = Omit<Answer<T>, "isStale"> & { readonly key?: string };

/**
 * Asks once `question` has stayed the same for `settleMs`, since it may be being typed or painted.
 * Without `ask`, there is no answer.
 */
export function useAnswer<T>(
  ask: (() => Promise<T>) | undefined,
  question: unknown,
  settleMs = 0,
): Answer<T> {
  const key = JSON.stringify(question);
  const [answer, setAnswer] = useState<Keyed<T>>({});
  useEffect(() => {
    if (!ask) return setAnswer({ key });
    let wanted = true;
    const timer = setTimeout(() =>
      ask().then(
        (value) => wanted && setAnswer({ key, value }),
        (error) => wanted && setAnswer(({ value }) => ({ key, value, error: wordsOf(error) })),
      ), settleMs);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [key]);
  return { ...answer, isStale: answer.key !== key };
}

/** Fetches a resource, and again when `version` changes. */
export function useResource<K extends keyof Resources>(
  name: K,
  run?: string,
  version?: string,
): Answer<Resources[K]> {
  return useAnswer(() => get(name, run), [name, run, version]);
}

/** For a question that a drag keeps changing: it asks one at a time, and then the latest. */
export function usePreview<T>(ask: () => Promise<T>, question: unknown): Answer<T> {
  const key = JSON.stringify(question), isAsking = useRef(false);
  const [answer, setAnswer] = useState<Keyed<T>>({});
  useEffect(() => {
    if (isAsking.current || answer.key === key) return;
    isAsking.current = true;
    ask().then((value) => ({ value }), (error) => ({ value: answer.value, error: wordsOf(error) }))
      .then((fetched) => {
        isAsking.current = false;
        setAnswer({ ...fetched, key });
      });
  }, [key, answer]);
  return { ...answer, isStale: answer.key !== key || !!answer.error };
}
