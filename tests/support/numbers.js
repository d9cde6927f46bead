import { expect } from 'vitest';

const flat = (values) => (Array.isArray(values) ? values.flat(Infinity) : Array.from(values));
const norm = (values) => Math.sqrt(values.reduce((total, value) => total + value * value, 0));

/** The distance between two arrays is within a fraction of the expected one's norm. */
export function expectClose(actual, expected, fraction, label = '') {
  const [found, wanted] = [flat(actual), flat(expected)];
  expect(found.length, label).toBe(wanted.length);
  const error = norm(wanted.map((value, index) => found[index] - value));
  expect(error, label).toBeLessThanOrEqual(fraction * norm(wanted));
}

/** Every entry is within an absolute tolerance. */
export function expectWithin(actual, expected, tolerance, label = '') {
  const [found, wanted] = [flat(actual), flat(expected)];
  expect(found.length, label).toBe(wanted.length);
  const worst = wanted.reduce((error, value, index) => Math.max(error, Math.abs(found[index] - value)), 0);
  expect(worst, label).toBeLessThanOrEqual(tolerance);
}

export function normals(random, count, scale = 1) {
  return Float32Array.from({ length: count }, () => scale * random.normal());
}

/** Squared distances between the rows of a flat [n, width] array. */
export function squaredDistances(points, width) {
  const rows = Array.from({ length: points.length / width }, (_, i) =>
    Array.from(points.slice(i * width, (i + 1) * width)),
  );
  return rows.map((a) => rows.map((b) => a.reduce((total, value, c) => total + (value - b[c]) ** 2, 0)));
}
