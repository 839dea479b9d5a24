import assert from "node:assert/strict";
import { range } from "../../../lib/base/numbers.ts";
import { createBitmap } from "../../../lib/image/bitmap.ts";
import { filmed, pick, walk, walker } from "./clips.ts";

const reaching = (count) => range(0, count).map((t) => walker(0, { arm: [4 + 2 * t, 0] }));

Deno.test("the full stride is found though the legs differ only in shade", () => {
  for (const [period, count] of [[6, 33], [12, 33], [13, 49], [20, 26], [50, 81]]) {
    assert.equal(pick(filmed(walk(period, count))).cycle.period, period);
  }
});

Deno.test("a period of two frames is found", () => {
  const frames = range(0, 33).map((t) => walker(t % 2 / 4));
  assert.equal(pick(filmed(frames)).cycle.period, 2);
});

Deno.test("a period that is no whole number is found to a tenth of a frame", () => {
  for (const [period, count] of [[7.25, 81], [9.4, 49], [12.5, 60]]) {
    const { cycle } = pick(filmed(walk(period, count)));
    assert.ok(Math.abs(cycle.period - period) < 0.1, `${cycle.period} for ${period}`);
    assert.ok(Math.abs(cycle.end - cycle.start - period) < 1);
  }
});

Deno.test("a subject that travels and zooms keeps its period, and gets a note", () => {
  const { cycle, notes } = pick(filmed(walk(12, 40, (t) => ({ x: t, zoom: 1 + t / 200 }))));
  assert.equal(cycle.period, 12);
  assert.match(notes[0], /--stabilize drift/);
});

Deno.test("a rigid bob is a loop", () => {
  const frames = range(0, 33).map((t) => walker(0, { y: -Math.abs(t % 8 - 4) }));
  assert.equal(pick(filmed(frames)).cycle.period, 8);
});

Deno.test("a still lead-in and tail are skipped", () => {
  const rest = Array(30).fill(walker(0));
  const { cycle } = pick(filmed([...rest, ...walk(12, 26), ...rest]));
  assert.equal(cycle.period, 12);
  assert.ok(cycle.start >= 29 && cycle.end <= 57);
});

Deno.test("a fallback does not cross a cut", () => {
  const other = Array(6).fill(walker(0.25, { arm: [0, 24], swing: 20 }));
  const { cycle } = pick(filmed([...reaching(20), ...other]));
  assert.ok(cycle.end <= 20);
});

Deno.test("a frozen clip gives one frame and says so", () => {
  const frozen = Array(33).fill(walker(0));
  for (const frames of [frozen, filmed(frozen)]) {
    const { cycle, picked, notes } = pick(frames);
    assert.deepEqual([cycle.finding, cycle.period, picked.length], ["still", null, 1]);
    assert.match(notes[0], /does not move/);
  }
});

Deno.test("a reach that never repeats plays there and back", () => {
  for (const frames of [reaching(24), filmed(reaching(24)), reaching(8)]) {
    const { cycle, picked, notes } = pick(frames);
    assert.deepEqual([cycle.finding, cycle.period], ["no-repeat", null]);
    assert.ok(picked.length >= 8);
    assert.deepEqual(picked.slice(1), picked.slice(1).toReversed());
    assert.match(notes[0], /never repeats, so frames 0 to \d+ play there and back/);
  }
});

Deno.test("a stride that never comes round is not played backwards", () => {
  const { cycle, picked, notes } = pick(
    filmed(
      walk(
        20,
        17,
        (t) => ({
          arm: [16 + 15 * Math.sin(t * Math.PI / 10), 16 + 15 * Math.cos(t * Math.PI / 10)],
        }),
      ),
    ),
  );
  assert.ok(picked.every((t, i) => !i || t > picked[i - 1]), `${picked}`);
  assert.equal(cycle.finding, "no-repeat");
  assert.match(notes[0], /best seam/);
});

Deno.test("a walk that is pinned to its first frame still gives one stride", () => {
  for (const period of [8, 12, 16]) {
    const frames = filmed(walk(period, 49));
    assert.equal(pick(frames.with(-1, frames[0])).cycle.period, period);
  }
});

Deno.test("an idle's loop holds its one gesture, though its pauses match better", () => {
  const reach = (t) =>
    t > 30 && t < 50 ? Math.round(14 * Math.sin(Math.PI * (t - 30) / 20)) : t % 8 >> 2;
  const { picked } = pick(filmed(range(0, 90).map((t) => walker(0, { arm: [reach(t), 0] }))));
  assert.ok(Math.max(...picked.map(reach)) >= 12, `${picked}`);
});

Deno.test("a clip that is one whole cycle keeps all its frames in order", () => {
  for (const count of [4, 6, 12]) {
    const frames = range(0, count).map((t) => walker((t + 0.3) / count));
    for (const { picked, cycle } of [pick(frames), pick(filmed(frames))]) {
      assert.deepEqual([picked, cycle.period], [range(0, count), count]);
    }
  }
});

Deno.test("a single action runs from its start to just after the subject has gone", () => {
  const frames = [
    ...Array(10).fill(walker(0)),
    ...walk(8, 7),
    ...Array(9).fill(createBitmap(96, 72)),
  ];
  const { cycle } = pick(filmed(frames), { mode: "once" });
  assert.deepEqual([cycle.finding, cycle.start, cycle.end], ["once", 10, 18]);
});

Deno.test("other periods are kept as alternatives", () => {
  const periods = pick(filmed(walk(12, 40))).cycle.alternatives.map(({ period }) => period);
  assert.ok(periods.includes(24) && periods.includes(6) && !periods.includes(12));
});

Deno.test("a lost or doubled frame does not multiply the period", () => {
  for (const [period, at] of [[8, 10], [8, 20], [14, 8], [14, 22]]) {
    const frames = walk(period, 33);
    for (const faulty of [frames.toSpliced(at, 1), frames.toSpliced(at, 0, frames[at])]) {
      const { cycle } = pick(faulty);
      assert.equal(cycle.period, period);
      assert.ok(cycle.end <= at || cycle.start >= at);
      if (period === 8) assert.equal(pick(filmed(faulty)).cycle.period, period);
    }
  }
});
