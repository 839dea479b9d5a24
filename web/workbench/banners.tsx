import type { ComponentChildren, JSX } from "preact";
import type { Progress } from "../../lib/base/progress.ts";
import { Button } from "../shared/controls.tsx";
import { Icon } from "../shared/icons.tsx";
import type { BenchProps } from "./bench.ts";

/** Something that went wrong. */
export function Alert({ text, onClose }: { text: string; onClose?: () => void }): JSX.Element {
  return (
    <div class="wb-banner" data-tone="bad" role="alert">
      <p>{text}</p>
      {onClose && <Button icon="close" label="Dismiss" onClick={onClose} />}
    </div>
  );
}

/** The progress of a job. */
export function Working({ job, onCancel }: { job: Progress; onCancel: () => void }): JSX.Element {
  return (
    <div class="wb-banner" role="status">
      <p>
        <b>{job.step}</b> {job.message}
      </p>
      {job.total
        ? <progress key="counted" max={job.total} value={job.done ?? 0} />
        : <progress key="open" />}
      <Button onClick={onCancel}>Cancel</Button>
    </div>
  );
}

/** The options that wait for the server, with their cost; then the progress of their job. */
export function JobBanner({ bench }: BenchProps): JSX.Element | null {
  const { pending, job } = bench.state;
  if (job) return <Working job={job} onCancel={() => bench.send({ type: "cancel" })} />;
  if (!pending) return null;
  return (
    <div class="wb-banner" role="status">
      <Icon name="bolt" />
      <p>
        <b>Changed: {pending.options.map((key) => key === "to" ? "key poses" : key).join(", ")}.</b>
        {" "}
        {pending.cost}
      </p>
      <Button onClick={() => bench.send({ type: "discard" })}>Discard</Button>
      {pending.possible && (
        <Button primary onClick={() => bench.send({ type: "generate" })}>Generate</Button>
      )}
    </div>
  );
}

/** The page until it has something to show. */
export function Opening(
  { error, children }: { error?: string; children?: ComponentChildren },
): JSX.Element {
  return (
    <main class="wb wb-opening">
      {error ? <Alert text={error} /> : <p class="faint">Opening…</p>}
      {error && children}
    </main>
  );
}
