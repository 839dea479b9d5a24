// AssemblyScript. `deno task build` compiles it to distance.json.

/**
 * The sum of the squared differences that no slight shift explains. `a` and `b` each point to three
 * rows of `bytes`, a multiple of 16: the values, and the least and the most that a shift makes of them.
 */
export function distance(a: usize, b: usize, bytes: usize): f32 {
  let total = f32x4.splat(0);
  for (let i: usize = 0; i < bytes; i += 16) {
    const over = i16x8.max_s(outside(a + i, b + i, bytes), outside(b + i, a + i, bytes));
    total = f32x4.add(total, f32x4.convert_i32x4_u(i32x4.dot_i16x8_s(over, over)));
  }
  return f32x4.extract_lane(total, 0) + f32x4.extract_lane(total, 1) +
    f32x4.extract_lane(total, 2) + f32x4.extract_lane(total, 3);
}

/** How far eight values lie outside the ranges of eight others. */
function outside(one: usize, other: usize, bytes: usize): v128 {
  const value = v128.load(one);
  const under = i16x8.sub(v128.load(other + bytes), value);
  const over = i16x8.sub(value, v128.load(other + 2 * bytes));
  return i16x8.max_s(i16x8.max_s(under, over), i16x8.splat(0));
}
