/** Gives what `make` gave last time for this owner, if the settings are equal as JSON. */
export type Memo<T> = (owner: object, settings: unknown, make: () => T) => T;

/**
 * A memory of one result for each owner, kept for as long as the owner lives. It is what lets the
 * workbench change one option without doing everything again.
 */
export function createMemo<T>(): Memo<T> {
  const last = new WeakMap<object, { key: string; value: T }>();
  return (owner, settings, make) => {
    const key = JSON.stringify(settings);
    if (last.get(owner)?.key !== key) last.set(owner, { key, value: make() });
    return last.get(owner)!.value;
  };
}
