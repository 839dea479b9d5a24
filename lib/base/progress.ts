/** One report from a long call. */
export interface Progress {
  /** The work in hand, such as `"Wan video"` or `"Krea redraw"`. */
  readonly step: string;
  /** What is happening now, such as `"queued behind 2 jobs"`. */
  readonly message: string;
  /** Units finished and units in all, where they can be counted. */
  readonly done?: number;
  readonly total?: number;
  /** True for a remark that stays on screen; other reports replace one another. */
  readonly note?: boolean;
  /** Set during a wait that may last minutes: for a server to answer, or for free RAM on it. */
  readonly waiting?: "server" | "memory";
}

/** What every long call accepts. */
export interface CallOptions {
  /** Stops the call, and cancels its job on the server. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}
