/** Work is counted in redrawn frames. A Wan job takes about four, by Daybun's timings. */
export const VIDEO_WORK = 4, LOCAL_WORK = 0.1;

/** Estimates the rest of a batch from the pace of what has finished. Times are in milliseconds. */
export class TimeLeft {
  #left: number;
  #videos: number;
  /** The stretch over which the pace is measured. */
  #since: number;
  #done = 0;
  #end?: number;

  /** `videos` counts the Wan jobs, and `work` is all that the items need after them. */
  constructor(videos: number, work: number, now: number) {
    this.#videos = videos;
    this.#left = videos * VIDEO_WORK + work;
    this.#since = now;
  }

  /** A Wan job has ended. After the last, Krea's own pace takes over as soon as it is known. */
  videoDone(now: number): void {
    if (!this.#videos) return;
    this.workDone(VIDEO_WORK, now);
    if (--this.#videos === 0) [this.#since, this.#done] = [now, 0];
  }

  workDone(work: number, now: number): void {
    this.#left -= work;
    this.#done += work;
    // An item made here says nothing of the pace of the server that the rest waits for.
    if (this.#videos && this.#done < VIDEO_WORK) return;
    this.#end = now + Math.max(0, this.#left) * (now - this.#since) / this.#done;
  }

  /** Such as "about 3 min left", or `undefined` until something has finished. */
  describe(now: number): string | undefined {
    if (this.#end === undefined) return undefined;
    const seconds = Math.max(1, Math.round((this.#end - now) / 1000));
    const minutes = Math.round(seconds / 60);
    if (seconds < 90) return `about ${seconds} s left`;
    if (minutes < 90) return `about ${minutes} min left`;
    return `about ${Math.floor(minutes / 60)} h ${minutes % 60} min left`;
  }
}
