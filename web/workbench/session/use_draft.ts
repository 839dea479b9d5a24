import { useRef, useState } from "preact/hooks";
import type { Drafts } from "../../../lib/display/workbench/drafts.ts";
import type { Bench } from "../bench.ts";

/** One of the run's drafts, and the means to change it. */
export interface Draft<T> {
  readonly value?: T;
  /** Shows a change that is part of a stroke. `end` saves the stroke, as one step of undo. */
  stroke(change: (value?: T) => T | undefined): void;
  end(): void;
  /** Saves a value at once. `null` removes the draft. */
  save(value: T | null): Promise<boolean>;
}

export function useDraft<Name extends keyof Drafts>(
  bench: Bench,
  name: Name,
): Draft<NonNullable<Drafts[Name]>> {
  type Value = NonNullable<Drafts[Name]>;
  const saved = bench.drafts[name] as Value | undefined;
  // A pointer may move several times between two renders.
  const stroked = useRef<Value | undefined>(undefined), [shown, setShown] = useState<Value>();
  const save = (value: Value | null): Promise<boolean> => {
    setShown(stroked.current = undefined);
    return bench.send({ type: "draft", drafts: { [name]: value } });
  };
  return {
    value: shown ?? saved,
    stroke: (change) =>
      setShown(stroked.current = change(stroked.current ?? saved) ?? stroked.current),
    end: () => void (stroked.current && save(stroked.current)),
    save,
  };
}
