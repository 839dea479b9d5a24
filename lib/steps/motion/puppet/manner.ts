/** How an action is done. The plain manner is 1, 1 and 0. */
export interface Manner {
  /** Above 1 is fast. It sets the playing speed, and an action may also lean into it. */
  readonly speed: number;
  /** Scales strides, heights and swings: from 0.6 to 1.4. */
  readonly size: number;
  /** From -1, light, to 1, heavy: deeper squashes, lower lifts and longer landings. */
  readonly weight: number;
  /** The way that the sentence asks the sprite to face. */
  readonly direction?: "left" | "right";
}

export const PLAIN: Manner = { speed: 1, size: 1, weight: 0 };

const MODIFIERS: readonly (readonly [RegExp, Partial<Manner>])[] = [
  [/^(fast(er)?|(quick|rapid|swift|brisk)(ly)?|frantic(ally)?|hurriedly|sprint(s|ing)?)$/, {
    speed: 1.5,
  }],
  [/^(slow(ly|er)?|laz(y|ily)|calm(ly)?|leisurely|tired(ly)?|sleep(y|ily))$/, { speed: 0.65 }],
  [
    /^(big(ger)?|large|huge|high(er)?|long|(wide|deep|wild|strong|violent|vigorous)(ly)?|energetic(ally)?|powerful(ly)?|hard)$/,
    { size: 1.35 },
  ],
  [/^(small|little|tiny|short|low|(slight|soft)(ly)?|gentl[ey]|subtl[ey])$/, { size: 0.65 }],
  [/^(heav(y|ily)|(stomp|lumber)(s|ing)?|trudg(es?|ing)|plod(s|ding)?|ponderous(ly)?)$/, {
    weight: 1,
  }],
  [/^(lightly|nimbl[ey]|springy|bouncy)$/, { weight: -1 }],
  [/^left(wards?)?$/, { direction: "left" }],
  [/^right(wards?)?$/, { direction: "right" }],
];

/** What one lower-case word says of the manner, if anything. */
export function modifierOf(word: string): Partial<Manner> | undefined {
  return MODIFIERS.find(([words]) => words.test(word))?.[1];
}

/** A manner in the words of a report, such as `["fast", "big"]`. */
export function describeManner({ speed, size, weight, direction }: Manner): string[] {
  const word = (change: number, more: string, less: string): string[] =>
    change ? [change > 0 ? more : less] : [];
  return [
    ...word(speed - 1, "fast", "slow"),
    ...word(size - 1, "big", "small"),
    ...word(weight, "heavy", "light"),
    ...direction ? [`facing ${direction}`] : [],
  ];
}
