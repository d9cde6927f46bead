// The tables and sentences about stocks that changed their neighbours.
import { gainOf } from '../analysis/neighbours/names.ts';
import type { Change, Changes, Shifts } from '../analysis/neighbours/shifts.ts';
import { fixed } from '../common/format.ts';
import { count } from '../common/words.ts';
import { LEVEL } from '../evaluation/significance.ts';
import type { Market } from '../market/market.ts';
import type { TableData } from './table.ts';

export const showSize = (value: number | null) => fixed(value, 3);
const showP = (p: number | null) => (p !== null && p < 0.001 ? '<0.001' : fixed(p, 3));
const stateP = (name: string, p: number) =>
  p < 0.001 ? `${name}\u00a0<\u00a00.001` : `${name}\u00a0=\u00a0${fixed(p, 3)}`;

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

/** Whether one stock shifted, in a few words and then in full. */
export function describeShift(symbol: string, { stocks }: Shifts, changes: Changes) {
  const place = stocks.findIndex((stock) => stock.symbol === symbol);
  if (place < 0) {
    const detail = `${symbol} must be a member on both dates, and have traded on half the days that are compared.`;
    return { verdict: `${symbol} cannot be tested.`, detail };
  }
  const { size, noise, limit, p, q } = stocks[place];
  const figures =
    `Its correlations changed by ${showSize(size)}, where noise makes ${showSize(noise)} (${stateP('p', p)}, ${stateP('q', q)}). ` +
    `By size that is number ${place + 1} of ${stocks.length}.`;
  if (p >= LEVEL) {
    const seen = limit === null ? '' : ` A change above ${showSize(limit)} would have counted.`;
    return { verdict: `${symbol} changed no more than noise.`, detail: figures + seen };
  }
  // A sector's mean is less noisy than one correlation.
  const moves = [direction('It', changes.stocks, noise, 3), direction('By sector, it', changes.sectors, noise / 2, 1)];
  const verdict =
    q < LEVEL ? `${symbol} shifted.` : `${symbol} may have shifted, though among so many stocks some look so by luck.`;
  return { verdict, detail: figures + moves.join('') };
}

function direction(subject: string, changes: Change[], least: number, most: number): string {
  const ways = [
    ['toward', changes.filter((change) => gainOf(change) > least)],
    ['away from', changes.filter((change) => gainOf(change) < -least).reverse()],
  ] as const;
  const phrases = ways
    .filter(([, some]) => some.length)
    .map(([way, some]) => `${way} ${new Intl.ListFormat('en-GB').format(some.slice(0, most).map(({ name }) => name))}`);
  return phrases.length ? ` ${subject} moved ${phrases.join(', and ')}.` : '';
}
