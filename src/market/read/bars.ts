import { columnsFor, BAR_FIELDS, type BarField } from './headings.ts';
import type { Series } from './panel.ts';
import type { Row } from './rows.ts';

const isPrice = (field: string) => field !== 'volume' && field !== 'amount';

/** Volumes tell padding from an unchanged close, so they are read even if the bars are not. */
export const fieldsToRead = (bars?: boolean): readonly BarField[] => (bars ? BAR_FIELDS : ['volume']);

/** The value if a field can have it, or else NaN. */
export function plausible(field: BarField | 'close', value: number): number {
  return value < Infinity && (isPrice(field) ? value > 0 : value >= 0) ? value : NaN;
}

/**
 * Looks for a bar among the columns that belong to one stock. If there is one, returns a function that stores a row's
 * bar, with its prices on the adjustment of `close`.
 */
export function barReader(headings: Row, own: number[], read: (cell: string) => number, bars?: boolean) {
  const plain = own.map((column) => headings[column]);
  const find = (among: Row, role: BarField | 'close'): number | undefined => own[columnsFor(among, role)[0]];
  const rawClose = find(plain, 'close');
  // With no raw close to scale by, "Adj Open" is the open that fits.
  const adjusted = rawClose === undefined ? plain.map((heading) => /^adj(?:usted)?(.*)/i.exec(heading)?.[1] ?? '') : [];
  const found = fieldsToRead(bars)
    .map((field) => ({ field, column: find(adjusted, field) ?? find(plain, field) ?? -1 }))
    .filter(({ column }) => column >= 0);
  if (!found.length) return;
  return (row: Row, series: Series, slot: number, close: number) => {
    const raw = bars && rawClose !== undefined ? read(row[rawClose]) : close;
    for (const { field, column } of found) {
      const value = plausible(field, read(row[column]));
      // Alpha158 divides by the day's range, so a price that equals the close must still equal it exactly.
      const scaled = !isPrice(field) ? value : value === raw ? close : value * (close / raw);
      series.putBar(slot, field, plausible(field, scaled));
    }
  };
}
