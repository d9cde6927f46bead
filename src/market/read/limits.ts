import { InputError } from '../../common/errors.ts';
import { count } from '../../common/words.ts';

export const LIMITS = {
  /** Of all files together, after unpacking. */
  bytes: 2_000_000_000,
  stocks: 12_000,
  days: 20_000,
  /** Stocks × days, which is what a market costs in memory. */
  stockDays: 64_000_000,
  lineCharacters: 8_000_000,
};

export function checkBytes(bytes: number, doubt = ''): void {
  if (bytes <= LIMITS.bytes) return;
  refuse(`${LIMITS.bytes / 1e9} GB, unpacked${doubt}. Export fewer stocks, years or columns.`);
}

export function checkGrid(stocks: number, days: number): void {
  if (stocks > LIMITS.stocks) refuse(`${count(LIMITS.stocks, 'stock')}. Keep fewer stocks.`, ['stocks']);
  if (days > LIMITS.days) refuse(`${count(LIMITS.days, 'day')}. Keep a shorter period.`, ['from', 'to']);
  if (stocks * days <= LIMITS.stockDays) return;
  const limit = `${count(LIMITS.stockDays, 'stock-day')} (stocks × days)`;
  refuse(`${limit}. Keep fewer stocks or a shorter period.`, ['stocks', 'from', 'to']);
}

function refuse(limit: string, options?: string[]): never {
  throw new InputError(`The data is over the limit of ${limit}`, 'over-limit', options);
}
