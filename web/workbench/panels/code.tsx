import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { Button } from "../../shared/controls.tsx";
import type { BenchProps } from "../bench.ts";

/** The code and the command that give what the page shows. */
export function CodePanel({ bench }: BenchProps): JSX.Element {
  return (
    <>
      <Listing title="Code" text={bench.state.code} />
      <Listing title="Command" text={bench.state.command} />
    </>
  );
}

function Listing({ title, text }: { title: string; text: string }): JSX.Element {
  const listing = useRef<HTMLPreElement>(null);
  const [outcome, setOutcome] = useState<{ text: string; words: string }>();

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome({ text, words: "Copied" });
    } catch {
      // A notebook may deny its frames the clipboard.
      getSelection()?.selectAllChildren(listing.current!);
      setOutcome({ text, words: "Press Ctrl+C" });
    }
  }

  return (
    <section class="wb-listing">
      <h2>{title}</h2>
      <Button label={`Copy the ${title.toLowerCase()}`} onClick={copy}>
        {outcome?.text === text ? outcome.words : "Copy"}
      </Button>
      <pre ref={listing}>{text}</pre>
    </section>
  );
}
