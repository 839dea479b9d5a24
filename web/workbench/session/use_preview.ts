import { useEffect, useRef, useState } from "preact/hooks";
import { wordsOf } from "./api.ts";
import type { Fetched } from "./use_resource.ts";

/**
 * The answer to a question that a drag keeps changing. One is asked at a time, and then the latest.
 * The earlier value shows meanwhile, and beside an error.
 */
export function usePreview<T>(
  ask: () => Promise<T>,
  question: unknown,
): Fetched<T> & { readonly isBehind: boolean } {
  const key = JSON.stringify(question), isAsking = useRef(false);
  const [answer, setAnswer] = useState<Fetched<T> & { key?: string }>({});
  useEffect(() => {
    if (isAsking.current || answer.key === key) return;
    isAsking.current = true;
    ask().then((value) => ({ value }), (error) => ({ value: answer.value, error: wordsOf(error) }))
      .then((fetched) => {
        isAsking.current = false;
        setAnswer({ ...fetched, key });
      });
  }, [key, answer]);
  return { ...answer, isBehind: answer.key !== key || !!answer.error };
}
