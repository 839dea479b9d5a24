// The requests of the start page and of a character's page.

import { useEffect, useState } from "preact/hooks";
import { Refusal, wordsOf } from "../session/api.ts";

/** Posts a file or some JSON, or without either gets. */
export async function ask<T>(address: string, body?: unknown): Promise<T> {
  const response = await fetch(
    address,
    body === undefined
      ? {}
      : { method: "POST", body: body instanceof File ? body : JSON.stringify(body) },
  );
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

/** Has the server keep a file, and gives its path there. */
export function upload(file: File): Promise<string> {
  return ask(`upload?${new URLSearchParams({ name: file.name })}`, file);
}

/** Milliseconds that a question must stay the same before it is asked, since it may be being typed. */
const SETTLE_MS = 120;

/** The answer to a question that changes nothing. An earlier one shows meanwhile, as `isStale`. */
export function useAnswer<T>(
  address?: string,
  body?: unknown,
): { value?: T; error?: string; isStale: boolean } {
  const key = JSON.stringify([address, body]);
  const [answer, setAnswer] = useState<{ key?: string; value?: T; error?: string }>({});
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(
      () =>
        address
          ? ask<T>(address, body).then(
            (value) => ({ value }),
            (error) => ({ error: wordsOf(error) }),
          ).then((found) => wanted && setAnswer({ key, ...found }))
          : setAnswer({ key }),
      body ? SETTLE_MS : 0,
    );
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [key]);
  return { ...answer, isStale: answer.key !== key };
}
