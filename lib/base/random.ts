/** Numbers from 0 to below 1 that depend on the seed alone: a Weyl sequence, hashed. */
export function seededRandom(seed: number): () => number {
  let state = seed % 2 ** 32 ^ Math.floor(seed / 2 ** 32);
  return () => {
    state = state + 0x9e3779b9 | 0;
    let bits = Math.imul(state ^ state >>> 16, 0x85ebca6b);
    bits = Math.imul(bits ^ bits >>> 13, 0xc2b2ae35);
    return ((bits ^ bits >>> 16) >>> 0) / 2 ** 32;
  };
}
