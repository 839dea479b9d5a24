/** Finds what is left of a backdrop in finished frames, whether or not its colour is known. */
import { sum } from "../../base/numbers.ts";
import { type Bitmap, packedPixels, unpackColor } from "../../image/bitmap.ts";
import { distance, type Lab, luma, type Rgb, toLab } from "../../image/color.ts";

/** The hues of green, magenta and blue screens, in degrees: as painted, and mixed with a subject. */
const KEY_HUES = [
  { pure: [110, 132], mixed: [100, 155] },
  { pure: [288, 312], mixed: [280, 330] },
  { pure: [224, 245], mixed: [220, 255] },
] as const;
/** The green of studio screens, which is bluer than the others. Leaves have its hue too. */
const STUDIO_GREEN = toLab([0, 177, 64]);
/** The least saturation of a screen, even in shadow, and of a screen mixed with a subject. */
const SATURATION = { pure: 0.85, mixed: 0.55 };
/** A colour whose largest channel is under this is an outline, whatever its hue. */
const DARK = 80;
/** OKLab distances under which a colour is one of the subject's, or a shade of one. */
const SAME = 0.04;
const SHADE = 0.08;
/** Hues this many degrees apart are one material, if they are more saturated than `TINT`. */
const TINT = 0.25;
const SAME_HUE = 25;
/** Shares of a colour's pixels that border on transparency: in a patch, and in a fringe. */
const EXPOSED = { patch: 0.2, fringe: 0.5 };
/** A colour that fills this share of the subject is the subject's, as on a green slime. */
const BODY_SHARE = 0.3;
/** White has no channel under this. */
const WHITE = 232;
/** A subject with this share of white is dressed in it. */
const WHITE_SUBJECT = 0.15;
/** A subject is outlined if this share of its border is darker than `OUTLINE_LUMA`. */
const OUTLINED = 0.8;
const OUTLINE_LUMA = 80;

/** How the frames use one colour. */
interface Use {
  readonly word: number;
  readonly color: Rgb;
  readonly hue: number;
  readonly saturation: number;
  pixels: number;
  /** How many of its pixels border on transparency, and in how many frames any do. */
  exposed: number;
  readonly exposedIn: Set<number>;
  readonly frames: Set<number>;
}

/** What is known of the colours. */
export interface Known {
  /** Colours that belong to the subject. */
  readonly own: readonly Rgb[];
  /** The backdrop's. Without it, any screen or white is suspected. */
  readonly key?: Rgb;
}

/** Each frame's pixels of backdrop, as `y * width + x`. */
export function remainsOf(frames: readonly Bitmap[], { own, key }: Known): number[][] {
  const uses = usesOf(frames), area = sum(uses.map(({ pixels }) => pixels));
  const screen = key && hueOf(key);
  // A white or grey backdrop has the colour of too many subjects to be told by it.
  const keyLab = screen && screen.saturation > TINT && toLab(key);
  const hues = KEY_HUES.filter(({ mixed }) =>
    !screen || screen.saturation >= SATURATION.mixed && within(screen.hue, mixed)
  );
  const isKeyed = (use: Use, how: "pure" | "mixed"): boolean =>
    use.saturation >= SATURATION[how] && Math.max(...use.color) >= DARK &&
    hues.some((range) =>
      within(use.hue, range[how]) ||
      within(use.hue, range.mixed) && distance(toLab(use.color), STUDIO_GREEN) < SAME
    );
  const isSteady = (use: Use): boolean =>
    2 * use.frames.size > frames.length && use.pixels > frames.length;
  const exposure = (use: Use): number => use.exposed / use.pixels;
  const body = uses.filter((use) =>
    isSteady(use) && exposure(use) < EXPOSED.fringe &&
    (!isKeyed(use, "pure") || use.pixels > BODY_SHARE * area)
  );
  const bodyLabs = body.map(({ color }) => toLab(color)), ownLabs = own.map(toLab);
  const isRemnant = (use: Use): boolean => {
    const lab = toLab(use.color), isKey = keyLab && distance(lab, keyLab) < SHADE;
    if (!isKey && !isKeyed(use, "mixed")) return false;
    const near = (labs: Lab[], reach: number): boolean =>
      labs.some((to) => distance(lab, to) < reach);
    if (near(ownLabs, SAME) || near(bodyLabs, SAME)) return false;
    if (isKey) return true;
    if (isKeyed(use, "pure")) {
      // A steady patch deep inside is an eye or a gem.
      return !isSteady(use) || exposure(use) >= EXPOSED.patch && !near(bodyLabs, SHADE);
    }
    if (use.pixels <= frames.length / 2) return true;
    // An outline or a highlight has the hue of what it lies on.
    return !near(bodyLabs, SHADE) &&
      !body.some(({ hue, saturation }) => saturation > TINT && Math.abs(hue - use.hue) < SAME_HUE);
  };
  const keyed = new Set(uses.filter(isRemnant).map(({ word }) => word));
  const white = key && !isWhite(key) ? new Set() : whiteOutsideOutline(uses, frames.length);
  return frames.map((frame) => {
    const pixels = packedPixels(frame), found: number[] = [];
    for (let i = 0; (keyed.size || white.size) && i < pixels.length; i++) {
      if (keyed.has(pixels[i]) || white.has(pixels[i]) && isExposed(pixels, i, frame.width)) {
        found.push(i);
      }
    }
    return found;
  });
}

/** The whites that lie outside a dark outline in most frames. A slash or a glint shows in few. */
function whiteOutsideOutline(uses: readonly Use[], count: number): Set<number> {
  const border = (some: readonly Use[]): number => sum(some.map(({ exposed }) => exposed));
  const whites = uses.filter(({ color }) => isWhite(color));
  const dark = border(uses.filter(({ color }) => luma(...color) < OUTLINE_LUMA));
  const shown = new Set(whites.flatMap(({ exposedIn }) => [...exposedIn])).size;
  const area = (some: readonly Use[]): number => sum(some.map(({ pixels }) => pixels));
  const found = dark > 0 && area(whites) < WHITE_SUBJECT * area(uses) &&
    dark >= OUTLINED * (border(uses) - border(whites)) &&
    2 * shown > count &&
    border(whites) >= 2 * count;
  return new Set(found ? whites.map(({ word }) => word) : []);
}

function usesOf(frames: readonly Bitmap[]): Use[] {
  const uses = new Map<number, Use>();
  frames.forEach((frame, t) => {
    const pixels = packedPixels(frame);
    let use: Use | undefined;
    for (let i = 0; i < pixels.length; i++) {
      const word = pixels[i];
      if (!word) continue;
      const isNew: boolean = word !== use?.word;
      if (isNew) use = uses.get(word);
      if (!use) {
        const color = unpackColor(word),
          [frames, exposedIn] = [new Set<number>(), new Set<number>()];
        uses.set(
          word,
          use = { word, color, ...hueOf(color), pixels: 0, exposed: 0, exposedIn, frames },
        );
      }
      use.pixels++;
      if (isNew) use.frames.add(t);
      if (!isExposed(pixels, i, frame.width)) continue;
      use.exposed++;
      use.exposedIn.add(t);
    }
  });
  return [...uses.values()];
}

function isExposed(pixels: Uint32Array, i: number, width: number): boolean {
  const x = i % width;
  return x === 0 || x === width - 1 || !pixels[i - 1] || !pixels[i + 1] || !pixels[i - width] ||
    !pixels[i + width];
}

function isWhite(color: Rgb): boolean {
  return Math.min(...color) >= WHITE;
}

function within(hue: number, [from, to]: readonly [number, number]): boolean {
  return hue >= from && hue <= to;
}

/** Hue in degrees and saturation from 0 to 1, as in HSV. */
function hueOf([r, g, b]: Rgb): { hue: number; saturation: number } {
  const most = Math.max(r, g, b), span = most - Math.min(r, g, b);
  if (!span) return { hue: 0, saturation: 0 };
  const sixths = most === r ? (g - b) / span : most === g ? 2 + (b - r) / span : 4 + (r - g) / span;
  return { hue: (60 * sixths + 360) % 360, saturation: span / most };
}
