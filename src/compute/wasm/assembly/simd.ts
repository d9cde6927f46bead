// Vector helpers. Throughout this folder a `usize` is an address or a distance in bytes, and an `i32` is a count.
// Some hot loops test at their end: Node 20's compiler moves nothing out of a loop that might not run.

// @inline
export function at(base: usize, index: i32): usize {
  return base + ((<usize>index) << 2);
}

// @inline
export function roundUp(count: i32, multiple: i32): i32 {
  return (count + multiple - 1) & -multiple;
}

/** a·b + c */
// @inline
export function madd(a: v128, b: v128, c: v128): v128 {
  if (ASC_FEATURE_RELAXED_SIMD) return f32x4.relaxed_madd(a, b, c);
  return f32x4.add(f32x4.mul(a, b), c);
}

// @inline
export function sumLanes(v: v128): f32 {
  const pairs = f32x4.add(v, v128.shuffle<f32>(v, v, 2, 3, 0, 1));
  return f32x4.extract_lane(f32x4.add(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2)), 0);
}

// @inline
export function maxLanes(v: v128): v128 {
  const pairs = f32x4.pmax(v, v128.shuffle<f32>(v, v, 2, 3, 0, 1));
  return f32x4.pmax(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2));
}

/** All ones in the first `count` lanes. */
// @inline
export function firstLanes(count: i32): v128 {
  return i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count));
}

/** Zeroes the lanes that lie past the end of a row with `left` numbers to go. */
// @inline
export function upTo(v: v128, left: i32): v128 {
  if (left >= 4) return v;
  return v128.and(v, firstLanes(left));
}

/** Stores only the lanes that lie within a row with `left` numbers to go. */
// @inline
export function storeUpTo(to: usize, v: v128, left: i32): void {
  if (left >= 4) {
    v128.store(to, v);
    return;
  }
  if (left > 0) v128.store32_lane(to, v, 0);
  if (left > 1) v128.store32_lane(to, v, 1, 4);
  if (left > 2) v128.store32_lane(to, v, 2, 8);
}

// @inline
export function dot(a: usize, b: usize, count: i32): f32 {
  let total = f32x4.splat(0);
  for (let i = 0; i < count; i += 4) {
    total = f32x4.add(total, upTo(f32x4.mul(v128.load(at(a, i)), v128.load(at(b, i))), count - i));
  }
  return sumLanes(total);
}

/** y ← y + scale·x */
export function addScaled(y: usize, x: usize, scale: f32, count: i32): void {
  const factor = f32x4.splat(scale);
  for (let i = 0; i < count; i += 4) {
    storeUpTo(at(y, i), madd(factor, v128.load(at(x, i)), v128.load(at(y, i))), count - i);
  }
}

/** Copies a block of rows between matrices of the given widths. */
export function copyBlock(rows: i32, columns: i32, from: usize, fromWidth: i32, to: usize, toWidth: i32): void {
  for (let row = 0; row < rows; row++, from = at(from, fromWidth), to = at(to, toWidth)) {
    for (let j = 0; j < columns; j += 4) storeUpTo(at(to, j), v128.load(at(from, j)), columns - j);
  }
}

/** Writes the 4×4 block with the given rows, transposed, as rows `toStep` apart. */
// @inline
export function transposeBlock(row0: usize, row1: usize, row2: usize, row3: usize, to: usize, toStep: usize): void {
  const r0 = v128.load(row0);
  const r1 = v128.load(row1);
  const r2 = v128.load(row2);
  const r3 = v128.load(row3);
  const low01 = v128.shuffle<f32>(r0, r1, 0, 4, 1, 5);
  const low23 = v128.shuffle<f32>(r2, r3, 0, 4, 1, 5);
  const high01 = v128.shuffle<f32>(r0, r1, 2, 6, 3, 7);
  const high23 = v128.shuffle<f32>(r2, r3, 2, 6, 3, 7);
  v128.store(to, v128.shuffle<f64>(low01, low23, 0, 2));
  v128.store(to + toStep, v128.shuffle<f64>(low01, low23, 1, 3));
  v128.store(to + 2 * toStep, v128.shuffle<f64>(high01, high23, 0, 2));
  v128.store(to + 3 * toStep, v128.shuffle<f64>(high01, high23, 1, 3));
}
