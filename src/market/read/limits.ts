import { InputError, isInputError } from '../../common/errors.ts';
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

class OverLimit extends InputError {}

/** For a trial reading: lets every fault of the input pass, but for a limit. */
export function onlyOverLimit(error: unknown): void {
  if (error instanceof OverLimit || !isInputError(error)) throw error;
}

export function checkBytes(bytes: number, doubt = ''): void {
  if (bytes <= LIMITS.bytes) return;
  throw new OverLimit(
    `The data is over the limit of ${LIMITS.bytes / 1e9} GB, unpacked${doubt}. Export fewer stocks, years or columns.`,
  );
}

export function checkGrid(stocks: number, days: number): void {
  const refuse = (limit: string) => {
    throw new OverLimit(
      `The data is over the limit of ${limit}. Keep fewer stocks (--stocks) or a shorter period (--from, --to).`,
    );
  };
  if (stocks > LIMITS.stocks) refuse(count(LIMITS.stocks, 'stock'));
  if (days > LIMITS.days) refuse(count(LIMITS.days, 'day'));
  if (stocks * days > LIMITS.stockDays) refuse(`${count(LIMITS.stockDays, 'stock-day')} (stocks × days)`);
}
