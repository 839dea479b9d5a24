/** Labels that are not just the key with spaces. */
const LABELS: Readonly<Record<string, string>> = { action: "Sentence", fps: "FPS" };

/** What a form calls an option: `extra_colors` is "Extra colours". */
export function labelOf(key: string): string {
  if (Object.hasOwn(LABELS, key)) return LABELS[key];
  const words = key.replaceAll("_", " ").replace("color", "colour");
  return words.charAt(0).toUpperCase() + words.slice(1);
}
