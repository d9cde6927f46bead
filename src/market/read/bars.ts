import { columnsFor, BAR_FIELDS, type BarField } from './headings.ts';
import type { NumberReader } from './numbers.ts';
import type { Row } from './rows.ts';

/** What a stock's days hold besides the close, lined up with its closes. `amount` is the traded value. */
export type Bars = Partial<Record<BarField, Float64Array>>;

/** Where one stock's bars are in a row. */
export interface BarColumns {
  fields: { field: BarField; column: number }[];
  /** The close that is on the same adjustment as the other prices. */
  rawClose?: number;
}

const isPrice = (field: BarField) => field !== 'volume' && field !== 'amount';

/** The value if a field can have it, or else NaN. */
export function plausible(field: BarField, value: number): number {
  return value < Infinity && (isPrice(field) ? value > 0 : value >= 0) ? value : NaN;
}

/** Looks among the columns that belong to one stock. */
export function findBarColumns(headings: Row, own: number[]): BarColumns {
  const plain = own.map((column) => headings[column]);
  const find = (among: Row, role: BarField | 'close'): number | undefined => own[columnsFor(among, role)[0]];
  const rawClose = find(plain, 'close');
  // With no raw close to scale by, "Adj Open" is the open that fits.
  const adjusted = rawClose === undefined ? plain.map((heading) => /^adj(?:usted)?(.*)/i.exec(heading)?.[1] ?? '') : [];
  const fields = BAR_FIELDS.flatMap((field) => {
    const column = find(adjusted, field) ?? find(plain, field);
    return column === undefined ? [] : [{ field, column }];
  });
  return { fields, rawClose };
}

/** Gives each value of a row's bar to `put`, with prices on the adjustment of `close`. */
export function readBar(
  row: Row,
  { fields, rawClose }: BarColumns,
  close: number,
  { numbers, signMarksQuote }: { numbers: NumberReader; signMarksQuote?: boolean },
  put: (field: BarField, value: number) => void,
): void {
  const price = (column: number) => {
    const value = numbers.readLoosely(row[column]);
    return signMarksQuote ? Math.abs(value) : value;
  };
  const raw = rawClose === undefined ? close : price(rawClose);
  // Alpha158 divides by the day's range, so a price that equals the close must still equal it exactly.
  const adjusted = (value: number) => (value === raw ? close : value * (close / raw));
  for (const { field, column } of fields) {
    const value = plausible(field, isPrice(field) ? price(column) : numbers.readLoosely(row[column]));
    put(field, isPrice(field) ? plausible(field, adjusted(value)) : value);
  }
}
