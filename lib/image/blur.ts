/**
 * Replaces each value of a field by the sum of those within `reach` of it, in place. With several
 * `channels`, a point has that many values side by side.
 */
export function blur(
  field: Float32Array,
  width: number,
  reach: number,
  channels = 1,
): Float32Array {
  const row = width * channels, along = new Float32Array(field.length);
  for (let start = 0; start < field.length; start += row) {
    for (let c = 0; c < channels; c++) slide(field, along, start + c, start + row, channels, reach);
  }
  // Down the columns a whole row at a time, which keeps to the memory's order.
  const totals = new Float64Array(row), lead = reach * row;
  for (let start = -lead; start < field.length; start += row) {
    if (start + lead < field.length) {
      for (let x = 0; x < row; x++) totals[x] += along[start + lead + x];
    }
    if (start >= 0) field.set(totals, start);
    if (start >= lead) { for (let x = 0; x < row; x++) totals[x] -= along[start - lead + x]; }
  }
  return field;
}

/** Sums a window that slides along one line, whose values lie `step` apart. */
function slide(
  from: Float32Array,
  to: Float32Array,
  start: number,
  end: number,
  step: number,
  reach: number,
): void {
  const lead = reach * step;
  for (let at = start - lead, total = 0; at < end; at += step) {
    if (at + lead < end) total += from[at + lead];
    if (at >= start) to[at] = total;
    if (at - lead >= start) total -= from[at - lead];
  }
}
