/** The base of every error that spritereel raises on purpose. Its message is meant for the user. */
export class SpritereelError extends Error {
  override name = "SpritereelError";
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
