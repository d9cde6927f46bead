// The tables and sentences about stocks that changed their neighbours.
import type { Shifts } from '../analysis/neighbours/shifts.ts';
import { fixed } from '../common/format.ts';
import { count } from '../common/words.ts';
import { LEVEL } from '../evaluation/significance.ts';
import type { Market } from '../market/market.ts';
import type { TableData } from './table.ts';

export const showSize = (value: number | null) => fixed(value, 3);
const showP = (p: number | null) => (p !== null && p < 0.001 ? 'under 0.001' : fixed(p, 3));

export function shiftsTable({ stocks }: Shifts, { symbols, sectors }: Pick<Market, 'symbols' | 'sectors'>): TableData {
  return {
    columns: [
      { name: 'Stock' },
      { name: 'Change', format: showSize },
      { name: 'Noise', format: showSize },
      { name: 'p', format: showP },
      { name: 'q', format: showP },
      ...(sectors ? [{ name: 'Sector' }] : []),
    ],
    rows: stocks.map(({ symbol, size, noise, p, q }) => [
      ...[symbol, size, noise, p, q],
      ...(sectors ? [sectors[symbols.indexOf(symbol)] ?? ''] : []),
    ]),
  };
}

export function describeShifts({ dates, window, sharedDays, stocks }: Shifts): string {
  const shifted = stocks.filter(({ q }) => q < LEVEL).length;
  return (
    `${shifted} of ${count(stocks.length, 'stock')} changed by more than noise between the ${window} days before ` +
    `${dates[0]} and those before ${dates[1]}, at a false discovery rate of 5% (q).` +
    (sharedDays ? ` The windows share ${count(sharedDays, 'day')}, so only the others are compared.` : '')
  );
}
