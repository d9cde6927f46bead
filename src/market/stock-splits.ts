// A stock split that the prices were not adjusted for reads as a huge move.

export interface SuspectedSplit {
  symbol: string;
  date: string;
  /** The day's return. */
  change: number;
  /** The split that it resembles, such as "2-for-1". */
  ratio: string;
}

/** A price that about halves or doubles, or more, is suspect. A fall by a third is, only if it is nearly exact. */
export function splitLike(growth: number): string | undefined {
  if (growth < 0.54) return `${Math.round(1 / growth)}-for-1`;
  if (growth > 1.85) return `1-for-${Math.round(growth)}`;
  if (Math.abs(1.5 * growth - 1) < 0.02) return '3-for-2';
}

export function describeSplit({ symbol, date, change, ratio }: SuspectedSplit): string {
  return `${symbol} on ${date} (${change > 0 ? '+' : ''}${Math.round(100 * change)}%, like ${ratio})`;
}
