import { ServerError } from "../base/errors.ts";

// Users see each of these as a ServerError. The farm tells them apart to decide where a job goes.

/** The job itself was refused, failed or was stopped. Another server would do no better. */
export class JobError extends ServerError {}

/** The job ran out of memory, which unloading other models may cure. */
export class OutOfMemoryError extends JobError {}

/** This server lacks a node, a sound model file or the memory. Another may have it. */
export class UnfitError extends ServerError {}

/** No answer came, or only a proxy's word that the server is away. It may pass. */
export class OutageError extends ServerError {}

/** The server takes requests and answers none, as it does while it loads a model. */
export class SilenceError extends OutageError {}

/** The server knows nothing of a job that we sent, or no longer has its files. */
export class LostError extends ServerError {}

/** The job is finished, but its files did not arrive. */
export class DownloadError extends ServerError {}

/** A file arrived, but not as a whole PNG. */
export class DamagedError extends DownloadError {}
