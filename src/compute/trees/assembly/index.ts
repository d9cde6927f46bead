// The inner loops of gradient boosting. A `usize` is an address. A sample's bins are bytes, stored in strips of four
// columns, [strips, samples, 4], so that the four histograms that are being filled stay in the L1 cache.

const HISTOGRAM_BYTES: usize = 256 * 16;

/** Adds each listed sample's [gradient, hessian] of the log loss to its bins: [columns, 256, 2] doubles. */
// prettier-ignore
export function histograms(
  bins: usize, samples: i32, strips: i32, rows: usize, count: i32, odds: usize, labels: usize, pairs: usize, out: usize,
): void {
  const end = rows + 4 * <usize>count;
  for (let at = rows, pair = pairs; at != end; at += 4, pair += 16) {
    const row = <usize>load<u32>(at);
    const q = 1 / (1 + load<f64>(odds + 8 * row));
    store<f64>(pair, 1 - q - <f64>load<u8>(labels + row));
    store<f64>(pair, q * (1 - q), 8);
  }
  memory.fill(out, 0, 4 * HISTOGRAM_BYTES * strips);
  for (let strip = 0; strip < strips; strip++, bins += 4 * <usize>samples, out += 4 * HISTOGRAM_BYTES) {
    let at = rows;
    let pair = pairs;
    do {
      const four = load<u32>(bins + (load<u32>(at) << 2));
      const sums = v128.load(pair);
      const a = out + ((four << 4) & 0xff0);
      const b = out + ((four >> 4) & 0xff0);
      const c = out + ((four >> 12) & 0xff0);
      const d = out + ((four >> 20) & 0xff0);
      v128.store(a, f64x2.add(v128.load(a), sums));
      v128.store(b, f64x2.add(v128.load(b, 4096), sums), 4096);
      v128.store(c, f64x2.add(v128.load(c, 8192), sums), 8192);
      v128.store(d, f64x2.add(v128.load(d, 12288), sums), 12288);
      at += 4;
      pair += 16;
    } while (at != end);
  }
}

/**
 * Moves the rows whose bin in `column` is at most `last` to the front, keeping both sides in order, and counts them.
 * Bin 255 holds missing values, and goes left if `missingLeft` is 1.
 */
export function partition(column: usize, rows: usize, count: i32, last: u32, missingLeft: u32, spare: usize): i32 {
  let left = rows;
  let right = spare;
  for (let at = rows, end = rows + 4 * <usize>count; at != end; at += 4) {
    const row = load<u32>(at);
    const goesLeft = <u32>(((<u32>load<u8>(column + (row << 2)) + missingLeft) & 255) <= last + missingLeft);
    store<u32>(left, row);
    store<u32>(right, row);
    left += goesLeft << 2;
    right += (goesLeft ^ 1) << 2;
  }
  memory.copy(left, spare, right - spare);
  return <i32>((left - rows) >> 2);
}
