// Rolling moments in a time that does not depend on the window, with no running total to subtract from.
//
// The days are cut into blocks. A window is some days before its block, summed backwards once for the whole block, plus
// the block's days so far. So no error builds up, and a huge value leaves no trace once it is out of the window. Sums are
// taken about an origin that lies in every window of the block, so a constant has a variance of exactly 0.
import type { Kernel, Series } from './element-wise.ts';

/** The columns of a day's row: the count, the origin, and the sums about it. */
const [COUNT, X0, X, XX, Y0, Y, YY, XY, WIDTH] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
/** As in Qlib, a correlation is missing when an input's standard deviation is no more than this. */
const FLAT = 2e-5;

let rows = new Float64Array(0);
let dayNumbers = new Float64Array(0);

/**
 * A row for each day, valid until the next call. Days that lack x or y are skipped. With `squares`, y is the square of x
 * about its origin, which gives the third and fourth powers.
 */
function windowSums(x: Series, y: Series | undefined, n: number, squares = false): Float64Array {
  const days = x.length;
  if (rows.length < days * WIDTH) rows = new Float64Array(days * WIDTH);
  const sums = rows;
  const paired = y !== undefined;
  const other = y ?? x;
  for (let start = 0, origin = -n; start < days;) {
    if (!Number.isNaN(x[start] + other[start])) origin = start;
    if (origin <= start - n) {
      sums.fill(NaN, start * WIDTH, (start + 1) * WIDTH);
      sums[start++ * WIDTH + COUNT] = 0;
      continue;
    }
    const end = Math.min(days, origin + n);
    const x0 = x[origin];
    const y0 = other[origin];
    // prettier-ignore
    let count = 0, sx = 0, sxx = 0, sy = 0, syy = 0, sxy = 0;
    for (let t = end - 1, day = start - 1; t >= start; t--) {
      for (; day >= 0 && day > t - n; day--) {
        const dx = x[day] - x0;
        const dy = squares ? dx * dx : other[day] - y0;
        if (Number.isNaN(dx + dy)) continue;
        count++;
        sx += dx;
        sxx += dx * dx;
        if (!paired) continue;
        sy += dy;
        syy += dy * dy;
        sxy += dx * dy;
      }
      const row = t * WIDTH;
      sums[row + COUNT] = count;
      sums[row + X0] = x0;
      sums[row + X] = sx;
      sums[row + XX] = sxx;
      if (!paired) continue;
      sums[row + Y0] = y0;
      sums[row + Y] = sy;
      sums[row + YY] = syy;
      sums[row + XY] = sxy;
    }
    count = sx = sxx = sy = syy = sxy = 0;
    for (; start < end; start++) {
      const dx = x[start] - x0;
      const dy = squares ? dx * dx : other[start] - y0;
      if (!Number.isNaN(dx + dy)) {
        origin = start;
        count++;
        sx += dx;
        sxx += dx * dx;
        sy += dy;
        syy += dy * dy;
        sxy += dx * dy;
      }
      const row = start * WIDTH;
      sums[row + COUNT] += count;
      sums[row + X] += sx;
      sums[row + XX] += sxx;
      if (!paired) continue;
      sums[row + Y] += sy;
      sums[row + YY] += syy;
      sums[row + XY] += sxy;
    }
  }
  return sums;
}

function trendSums(x: Series, n: number): Float64Array {
  if (dayNumbers.length < x.length) dayNumbers = x.map((_, day) => day);
  return windowSums(x, dayNumbers, n);
}

/** The sum of products about the means. */
function centred(sums: Float64Array, row: number, product: number, a: number, b: number): number {
  return sums[row + product] - (sums[row + a] * sums[row + b]) / sums[row + COUNT];
}

function totalAt(sums: Float64Array, row: number): number {
  return sums[row + COUNT] * sums[row + X0] + sums[row + X];
}

function meanAt(sums: Float64Array, row: number): number {
  return sums[row + X] === 0 ? sums[row + X0] : totalAt(sums, row) / sums[row + COUNT];
}

function varianceAt(sums: Float64Array, row: number): number {
  return centred(sums, row, XX, X, X) / (sums[row + COUNT] - 1);
}

function slopeAt(sums: Float64Array, row: number): number {
  return centred(sums, row, XY, X, Y) / centred(sums, row, YY, Y, Y);
}

function correlationAt(sums: Float64Array, row: number): number {
  const ofX = centred(sums, row, XX, X, X);
  const ofY = centred(sums, row, YY, Y, Y);
  const flat = FLAT * FLAT * (sums[row + COUNT] - 1);
  return ofX > flat && ofY > flat ? centred(sums, row, XY, X, Y) / Math.sqrt(ofX * ofY) : NaN;
}

export const count: Kernel = (out, [x], [n]) => {
  const sums = windowSums(x, undefined, n);
  for (let t = 0; t < out.length; t++) out[t] = sums[t * WIDTH + COUNT];
};

export const sum: Kernel = (out, [x], [n]) => {
  const sums = windowSums(x, undefined, n);
  for (let t = 0; t < out.length; t++) out[t] = totalAt(sums, t * WIDTH);
};

export const mean: Kernel = (out, [x], [n]) => {
  const sums = windowSums(x, undefined, n);
  for (let t = 0; t < out.length; t++) out[t] = meanAt(sums, t * WIDTH);
};

export const variance: Kernel = (out, [x], [n]) => {
  const sums = windowSums(x, undefined, n);
  for (let t = 0; t < out.length; t++) out[t] = varianceAt(sums, t * WIDTH);
};

export const deviation: Kernel = (out, [x], [n]) => {
  const sums = windowSums(x, undefined, n);
  for (let t = 0; t < out.length; t++) out[t] = Math.sqrt(varianceAt(sums, t * WIDTH));
};

export const covariance: Kernel = (out, [x, y], [n]) => {
  const sums = windowSums(x, y, n);
  for (let t = 0; t < out.length; t++) out[t] = centred(sums, t * WIDTH, XY, X, Y) / (sums[t * WIDTH + COUNT] - 1);
};

export const correlation: Kernel = (out, [x, y], [n]) => {
  const sums = windowSums(x, y, n);
  for (let t = 0; t < out.length; t++) out[t] = correlationAt(sums, t * WIDTH);
};

export const slope: Kernel = (out, [x], [n]) => {
  const sums = trendSums(x, n);
  for (let t = 0; t < out.length; t++) out[t] = slopeAt(sums, t * WIDTH);
};

export const rSquared: Kernel = (out, [x], [n]) => {
  const sums = trendSums(x, n);
  for (let t = 0; t < out.length; t++) out[t] = correlationAt(sums, t * WIDTH) ** 2;
};

export const residual: Kernel = (out, [x], [n]) => {
  const sums = trendSums(x, n);
  for (let t = 0, row = 0; t < out.length; t++, row += WIDTH) {
    const sinceMiddle = t - sums[row + Y0] - sums[row + Y] / sums[row + COUNT];
    out[t] = x[t] - sums[row + X0] - sums[row + X] / sums[row + COUNT] - slopeAt(sums, row) * sinceMiddle;
  }
};

/** The window's first day has a weight of 1, its second of 2, and so on. */
export const weightedMean: Kernel = (out, [x], [n]) => {
  const sums = trendSums(x, n);
  for (let t = 0, row = 0; t < out.length; t++, row += WIDTH) {
    const weights = sums[row + COUNT] * (sums[row + Y0] - Math.max(-1, t - n)) + sums[row + Y];
    out[t] = meanAt(sums, row) + centred(sums, row, XY, X, Y) / weights;
  }
};

/** From the count and the second, third and fourth central moments. */
function shape(compute: (count: number, m2: number, m3: number, m4: number) => number): Kernel {
  return (out, [x], [n]) => {
    const sums = windowSums(x, x, n, true);
    for (let t = 0, row = 0; t < out.length; t++, row += WIDTH) {
      const count = sums[row + COUNT];
      const m = sums[row + X] / count;
      const m2 = sums[row + XX] / count - m * m;
      const m3 = sums[row + XY] / count - m * (3 * m2 + m * m);
      out[t] = compute(count, m2, m3, sums[row + YY] / count - m * (4 * m3 + m * (6 * m2 + m * m)));
    }
  };
}

// Both are corrected for the sample's size, and give a constant the value that pandas does.
export const skewness = shape((n, m2, m3) =>
  n < 3 ? NaN : m2 === 0 ? 0 : (Math.sqrt((n * (n - 1)) / m2) * m3) / ((n - 2) * m2),
);

export const kurtosis = shape((n, m2, _, m4) =>
  n < 4 ? NaN : m2 === 0 ? -3 : (((n * n - 1) * m4) / (m2 * m2) - 3 * (n - 1) * (n - 1)) / ((n - 2) * (n - 3)),
);
