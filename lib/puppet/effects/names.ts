/** The effects that need no sprite. */
export const EFFECT_NAMES = [
  "spark",
  "slash",
  "dust",
  "smoke",
  "explosion",
  "flame",
  "projectile",
  "sparkle",
] as const;
export type EffectName = typeof EFFECT_NAMES[number];
