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
  /** A workbook is held in memory whole. */
  workbookBytes: 400_000_000,
  workbookCells: 20_000_000,
};

export function checkBytes(bytes: number, doubt = ''): void {
  if (bytes <= LIMITS.bytes) return;
  refuse(`${LIMITS.bytes / 1e9} GB, unpacked${doubt}. Export fewer stocks, years or columns.`);
}

export function checkWorkbook(bytes: number, cells: number): void {
  if (bytes <= LIMITS.workbookBytes && cells <= LIMITS.workbookCells) return;
  const limit = `${LIMITS.workbookBytes / 1e6} MB unpacked, and ${count(LIMITS.workbookCells, 'cell')} (rows × columns)`;
  refuse(`a workbook: ${limit}. Save the sheet as "CSV UTF-8".`);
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
