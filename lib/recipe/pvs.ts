import { mean } from "../base/numbers.ts";
import { isRecord } from "../base/options/parse.ts";
import { parseColors } from "../image/color.ts";
import { rankKeys } from "../steps/start/mod.ts";

/** The keys that only `pvs` writes. Our recipes have none of them. */
const PVS_KEYS = [
  "palette_from",
  "lora",
  "grid",
  "picked",
  "picked_by_hand",
  "frames_used",
  "cycle",
  "fast",
  "game",
];
/** `pvs` times frames in game ticks. */
const TICKS_A_SECOND = 60;

/** Turns the content of a `pvs` recipe file into our options. Any other content stays as it is. */
export function fromPvs(content: Record<string, unknown>): Record<string, unknown> {
  if (!PVS_KEYS.some((key) => key in content)) return content;
  const { palette_from, picked, picked_by_hand, game, key, lora, krea } = content;
  const ticks = mean([isRecord(game) ? game.ticks_per_frame : []].flat().map(Number));
  // An empty value means "not set".
  const options = Object.entries(content).filter(([name, value]) =>
    !PVS_KEYS.includes(name) && value !== "" && (value !== false || name !== "stabilize")
  );
  return {
    palette: palette_from || undefined,
    pick: Array.isArray(picked_by_hand) ? picked_by_hand : picked_by_hand ? picked : undefined,
    fps: ticks > 0 ? Math.max(1, TICKS_A_SECOND / ticks) : undefined,
    ...Object.fromEntries(options),
    key: keyName(key),
    krea: lora ? { lora: loraFile(lora), ...isRecord(krea) && krea } : krea,
  };
}

/** The recorded key is a name, or a colour that stands for the key nearest to it. */
function keyName(key: unknown): unknown {
  if (!key || typeof key === "string" && /^[a-z]+$/i.test(key)) return key || undefined;
  return rankKeys(parseColors(Array.isArray(key) ? [key] : key)).at(-1)!.name;
}

function loraFile(lora: unknown): unknown {
  return typeof lora === "string" && !/\.\w+$/.test(lora) ? `${lora}.safetensors` : lora;
}
