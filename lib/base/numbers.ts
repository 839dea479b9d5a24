/** The numbers from `start` up to, but not including, `end`. */
export function range(start: number, end: number): number[] {
  const numbers: number[] = [];
  for (let i = 0; i + 1 <= end - start; i++) numbers.push(start + i);
  return numbers;
}

/** The total of some numbers. */
export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** The average, or 0 of nothing. */
export function mean(values: readonly number[]): number {
  return values.length ? sum(values) / values.length : 0;
}

/** The value that `share` of the others lie below, or 0 of nothing. */
export function quantile(values: ArrayLike<number>, share: number): number {
  const sorted = new Float64Array(values).sort();
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))] ?? 0;
}

/** The middle value, or 0 of nothing. */
export function median(values: ArrayLike<number>): number {
  return quantile(values, 0.5);
}

/** Each value once, the least first. */
export function ascending(values: Iterable<number>): number[] {
  return [...new Set(values)].sort((a, b) => a - b);
}

/** `value`, kept from `low` to `high`. */
export function clamp(value: number, low: number, high: number): number {
  return value < low ? low : value > high ? high : value;
}

/** The first item with the lowest cost. */
export function minBy<T>(items: readonly T[], cost: (item: T) => number): T {
  const costs = items.map(cost);
  return items[costs.reduce((best, value, i) => value < costs[best] ? i : best, 0)];
}

/**
 * Rounds durations to whole units so that the total stays true.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * assert.deepEqual(roundRunning([8.33, 8.33, 8.33]), [8, 9, 8]);
 * ```
 */
export function roundRunning(values: readonly number[], least = 1): number[] {
  let exact = 0;
  let rounded = 0;
  return values.map((value) => {
    exact += value;
    const step = Math.max(least, Math.round(exact) - rounded);
    rounded += step;
    return step;
  });
}

/** The sums of the first 0, 1, 2… values. */
export function totals(values: readonly number[]): number[] {
  const sums = [0];
  for (const value of values) sums.push(sums.at(-1)! + value);
  return sums;
}
