import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { Button } from "../../shared/controls.tsx";
import type { BenchProps } from "../bench.ts";
import { useDraft } from "../session/use_draft.ts";
import style from "./key_poses.css" with { type: "text" };
import { AskWan } from "./studio.tsx";

/** The drawings that Wan moves the sprite through, in order: the recipe's `to`. */
export function KeyPoses({ bench }: BenchProps): JSX.Element {
  const { value: edited, save } = useDraft(bench, "poses"), { frame, animation, state } = bench;
  const poses = edited ?? state.poses, input = useRef<HTMLInputElement>(null);
  const move = (from: number, to: number) =>
    save(poses.toSpliced(from, 1).toSpliced(to, 0, poses[from]));

  async function upload(field: HTMLInputElement): Promise<void> {
    const pictures = await Promise.all([...field.files!].map(dataUrlOf));
    field.value = "";
    if (pictures.length) await save([...poses, ...pictures]);
  }

  return (
    <section class="wb-poses">
      <style>{style}</style>
      {poses.length > 0 && (
        <ol aria-label="Poses in order">
          {poses.map((url, i) => (
            <li key={i}>
              <img src={url} alt={`Pose ${i + 1}`} />
              <span class="group">
                <Button
                  icon="left"
                  label={`Move pose ${i + 1} earlier`}
                  disabled={!i}
                  onClick={() => move(i, i - 1)}
                />
                <Button
                  icon="bin"
                  label={`Remove pose ${i + 1}`}
                  onClick={() => save(poses.toSpliced(i, 1))}
                />
                <Button
                  icon="right"
                  label={`Move pose ${i + 1} later`}
                  disabled={i === poses.length - 1}
                  onClick={() => move(i, i + 1)}
                />
              </span>
            </li>
          ))}
        </ol>
      )}
      <div>
        <p class="wb-hint">
          Wan moves the sprite to each drawing in turn, and draws the frames between.
        </p>
        <span class="wb-inline">
          <Button onClick={() => save([...poses, animation.frames[frame]])}>
            {bench.playing ? "Add this frame" : `Add frame ${frame}`}
          </Button>
          <Button onClick={() => input.current!.click()}>Add a picture…</Button>
          <Button disabled={!edited} onClick={() => save(null)}>Revert</Button>
        </span>
        <input
          ref={input}
          type="file"
          accept="image/*"
          multiple
          hidden
          onChange={(event) => upload(event.currentTarget)}
        />
        {edited?.length === 0 && state.poses.length > 0
          ? <Button onClick={() => bench.setOptions({ to: null })}>
            Use no poses
          </Button>
          // The server reads each new picture, and its reading is the one to use.
          : (
            <AskWan
              bench={bench}
              disabled={!edited?.length || edited !== state.drafts.poses}
              options={{ to: poses }}
            />
          )}
      </div>
    </section>
  );
}

function dataUrlOf(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
