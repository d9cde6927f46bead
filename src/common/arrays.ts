/** The whole numbers from `start` up to, but not including, `end`. */
export function range(start: number, end: number): number[] {
  return Array.from({ length: Math.max(0, end - start) }, (_, offset) => start + offset);
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function mean(values: ArrayLike<number> & Iterable<number>): number {
  return sum(values) / values.length;
}

/** With divisor n − 1. */
export function sampleDeviation(values: number[]): number {
  const centre = mean(values);
  return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
}

/** Consecutive runs of `size` items; the last may be shorter. */
export function chunks<T>(items: readonly T[], size: number): T[][] {
  return range(0, Math.ceil(items.length / size)).map((index) => items.slice(index * size, (index + 1) * size));
}

/** `count` consecutive runs whose lengths differ by at most one, the longer ones last. */
export function evenParts<T>(items: readonly T[], count: number): T[][] {
  const edge = (part: number) => Math.floor((part * items.length) / count);
  return range(0, count).map((part) => items.slice(edge(part), edge(part + 1)));
}

export function joinCells(parts: Int32Array[]): Int32Array {
  const joined = new Int32Array(sum(parts.map((part) => part.length)));
  parts.reduce((offset, part) => (joined.set(part, offset), offset + part.length), 0);
  return joined;
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
