let forCell: ((message: string) => string) | undefined;

/** Says how a notebook words the errors that its cells show. */
export function setCellWording(word: typeof forCell): void {
  forCell = word;
}

/** The base of every error that spritereel raises on purpose. Its message is meant for the user. */
export class SpritereelError extends Error {
  override name = "SpritereelError";

  constructor(message?: string, options?: ErrorOptions) {
    super(message, options);
    // A cell shows the stack. The message stays, since a workbench in this kernel words it anew.
    if (forCell) this.stack = `${new.target.name}: ${forCell(this.message)}`;
  }
}

/** A file, option or recipe is wrong. Nothing was changed, and the message names the fix. */
export class InputError extends SpritereelError {
  override name = "InputError";
}

/** The ComfyUI server could not be reached, refused a job or failed while running it. */
export class ServerError extends SpritereelError {
  override name = "ServerError";
}

/** The message of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What `work` gives, or `undefined` if it throws: for reading what may be damaged. */
export function unlessBroken<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** A file that a later release wrote. Nothing may take it for a damaged one. */
export function newerError(path: string, version: number, ours: number, or = ""): InputError {
  return new InputError(
    `${path} has version ${version}, and this release reads up to ${ours}. Update spritereel${or}.`,
  );
}
