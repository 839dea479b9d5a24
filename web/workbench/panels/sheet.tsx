import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { ascending, clamp } from "../../../lib/base/numbers.ts";
import type { SheetData } from "../../../lib/display/workbench/protocol.ts";
import { unionOf } from "../../../lib/image/geometry.ts";
import { Button } from "../../shared/controls.tsx";
import type { BenchProps } from "../bench.ts";
import { useResource } from "../session/use_answer.ts";
import { optionOf } from "./clip.tsx";

/** The share of the sheet's width by which an arrow key moves a cut. */
const NUDGE = 1 / 200;

/** The sheet with its figures outlined, and the cuts between them to move. */
export function SheetPanel({ bench }: BenchProps): JSX.Element {
  const { value, error } = useResource("sheet", bench.run, bench.state.clipId);
  if (value) return <Cuts bench={bench} sheet={value} />;
  const absent = "This run's sheet is not at hand.";
  return <p class="wb-empty">{error ?? (value === null ? absent : "Reading the sheet…")}</p>;
}

function Cuts({ bench, sheet }: BenchProps & { sheet: SheetData }): JSX.Element {
  const { image, width, height, rows } = sheet, area = useRef<HTMLDivElement>(null);
  const [held, setHeld] = useState<{ row: number; n: number; x: number }>();
  const given = optionOf(bench.state, "cuts");
  const percent = (part: number, whole: number) => `${100 * part / whole}%`;

  function columnOf(event: MouseEvent): number {
    const box = area.current!.getBoundingClientRect();
    return clamp(Math.round((event.clientX - box.left) / box.width * width), 0, width);
  }

  /** Sets one row's cuts. A row that was never cut by hand stays empty, and so is found by itself. */
  async function cut(row: number, cuts: readonly number[]): Promise<void> {
    const all = rows.map((_, r) => r === row ? ascending(cuts).join() : given?.split(";")[r] ?? "");
    if (cuts.length) await bench.setOptions({ cuts: all.join(";") });
    setHeld(undefined);
  }

  function press(event: KeyboardEvent, row: number, n: number): void {
    const { cuts } = rows[row], by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by) cut(row, cuts.with(n, Math.max(0, cuts[n] + by * Math.ceil(NUDGE * width))));
    else if (event.key === "Delete" || event.key === "Backspace") cut(row, cuts.toSpliced(n, 1));
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <>
      <div class="wb-sheet" ref={area}>
        <img src={image} alt="The sheet" draggable={false} />
        {rows.map(({ figures, cuts }, row) => {
          const band = unionOf(figures)!;
          return (
            <div
              key={row}
              class="wb-sheet-row"
              style={{ top: percent(band.y, height), height: percent(band.height, height) }}
              onDblClick={(event) => cut(row, [...cuts, columnOf(event)])}
            >
              {figures.map((box, n) => (
                <i
                  key={n}
                  style={{
                    left: percent(box.x, width),
                    width: percent(box.width, width),
                    top: percent(box.y - band.y, band.height),
                    height: percent(box.height, band.height),
                  }}
                />
              ))}
              {cuts.map((x, n) => {
                const moved = held?.row === row && held.n === n ? held.x : undefined;
                return (
                  <span
                    key={n}
                    role="slider"
                    data-keys="Delete Backspace Left Right"
                    tabIndex={0}
                    aria-label={`Cut ${n} of row ${row}`}
                    aria-valuemin={0}
                    aria-valuemax={width}
                    aria-valuenow={moved ?? x}
                    style={{ left: percent(moved ?? x, width) }}
                    onPointerDown={(event) =>
                      event.currentTarget.setPointerCapture(event.pointerId)}
                    onPointerMove={(event) =>
                      event.currentTarget.hasPointerCapture(event.pointerId) &&
                      setHeld({ row, n, x: columnOf(event) })}
                    onPointerUp={() => moved !== undefined && cut(row, cuts.with(n, moved))}
                    onPointerCancel={() => setHeld(undefined)}
                    onKeyDown={(event) => press(event, row, n)}
                    onDblClick={(event) => {
                      event.stopPropagation();
                      cut(row, cuts.toSpliced(n, 1));
                    }}
                  />
                );
              })}
            </div>
          );
        })}
      </div>
      <p class="wb-hint">
        Drag a cut to move it. A double click adds one to a row, or takes one out.
      </p>
      <Button
        disabled={!given}
        onClick={() => bench.setOptions({ cuts: null })}
      >
        Cut as found
      </Button>
    </>
  );
}
