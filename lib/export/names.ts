/** Letters in a stem. Two stems and an ending share a file name. */
const LONGEST = 48;
/** Windows refuses these as file names, whatever the extension. */
const RESERVED = /^(con|prn|aux|nul|com\d|lpt\d)$/i;

/** A user's name as the stem of a file, which is also a valid Unity state and Godot node. */
export function stemOf(name: string): string {
  const plain = name.normalize("NFC").replace(/[^\p{L}\p{M}\p{N}_-]+/gu, "_");
  const stem = [...plain.replace(/^[_-]+|[_-]+$/g, "")].slice(0, LONGEST).join("") || "animation";
  return RESERVED.test(stem) ? `${stem}_` : stem;
}

/** Numbers the repeats. Case does not tell names apart, as it does not on Windows and macOS. */
export function distinct(names: readonly string[]): string[] {
  const taken = new Set<string>();
  return names.map((name) => {
    let free = name;
    for (let n = 2; taken.has(free.toLowerCase()); n++) free = `${name}_${n}`;
    taken.add(free.toLowerCase());
    return free;
  });
}

/** A number for an engine's text file: six decimals at most, and never an exponent. */
export function decimal(value: number): string {
  return String(Number(value.toFixed(6)));
}
