import { InputError } from "../../base/errors.ts";

const WINDOWS_DEVICES = /^(con|prn|aux|nul|com\d|lpt\d)$/i;
/** At four bytes each, this many characters fit any file system's limit on a name. */
const LONGEST = 48;

/** A user's name as one folder that every system accepts. Letters of any script stay. */
export function folderName(name: string): string {
  const words = name.normalize("NFC").match(/[\p{L}\p{M}\p{N}_]+/gu);
  if (!words) {
    throw new InputError(`${JSON.stringify(name)} cannot name a folder. Add a letter or a digit.`);
  }
  const safe = [...words.join("-")].slice(0, LONGEST).join("");
  return WINDOWS_DEVICES.test(safe) ? `${safe}_` : safe;
}

/** Refuses names that would share a folder, also on a disk that ignores letter case. */
export function refuseCollisions(names: readonly string[], what: string): void {
  for (const [folder, same] of Map.groupBy(names, (name) => folderName(name).toLowerCase())) {
    if (same.length === 1) continue;
    const list = same.map((name) => JSON.stringify(name)).join(" and ");
    throw new InputError(`The ${what} ${list} would share the folder "${folder}". Rename one.`);
  }
}
