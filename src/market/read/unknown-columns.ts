// Columns under unknown headings are followed through a file, to see whether they hold symbols or adjusted closes.
import { quote, someOf } from '../../common/words.ts';
import type { Columns, Layout } from './columns.ts';
import { adjustedRole, normalise, roleOf, UNADJUSTED } from './headings.ts';
import { LIMITS } from './limits.ts';
import { isNumber, type NumberReader } from './numbers.ts';
import { textOf, type Row } from './rows.ts';
import { parseStamp } from './stamp.ts';

/** `earlier` has the candidates of other files by their headings, as a stock's history may span several. */
export function watchUnknownColumns(
  columns: Columns,
  { shape, values, fields, symbol, divisor, multiplier }: Layout,
  numbers: NumberReader,
  earlier: Map<string, AdjustedCandidate[]>,
) {
  const { oneStock, closeColumn } = columns.file.options;
  const isUnknown = (column: number) => column !== values[0].column && !roleOf(fields[column]);
  const symbolColumns = shape === 'single' && !oneStock ? columns.all.filter(isUnknown) : [];
  // Most such columns show by their first cell that they hold figures, and then no row need be kept.
  const watched = symbolColumns.filter((column) => !isFigure(textOf(columns.body[0][column])));
  const followed: { row: Row; close: number }[] = [];
  /** By the column of the raw close. */
  const adjusted: AdjustedCandidate[][] = [];
  for (const { column, beside } of closeColumn || (divisor ?? multiplier) !== undefined ? [] : values) {
    if (roleOf(fields[column]) !== 'close') continue;
    const others = beside.filter((each) => each !== column && each !== symbol);
    const key = String(others.map((each) => [each, fields[each]]));
    adjusted[column] = earlier.get(key) ?? others.flatMap((each) => adjustedCandidate(each, fields[each]));
    earlier.set(key, adjusted[column]);
  }

  function follow(row: Row, column: number, symbol: string, close: number): void {
    if (watched.length && followed.length < LIMITS.days) followed.push({ row, close });
    adjusted[column]?.forEach((candidate) => candidate.follow(row, symbol, close, numbers));
  }

  function askIfInDoubt(): void {
    const named = (column: number) => (fields[column] ? quote(fields[column]) : `${column + 1}`);
    const labelled = (column: number) => followed.map(({ row, close }) => ({ label: textOf(row[column]), close }));
    const suspects = watched.filter((column) => mayBeSymbols(labelled(column)));
    if (suspects.length) {
      const labels = [...new Set(labelled(suspects[0]).map(({ label }) => label))].filter(Boolean).map(quote);
      const problem = `the column ${named(suspects[0])} holds ${someOf(labels, 3)}, which may be different stocks.`;
      columns.ask(problem, 'symbol', suspects, 'oneStock');
    }
    adjusted.forEach((candidates, column) => {
      const others = candidates.filter((each) => each.mayBeAdjusted).map(columnOf);
      if (!others.length) return;
      const problem = `the column ${named(others[0])} may be the adjusted close, and ${named(column)} the raw one.`;
      columns.ask(problem, 'close', [...others, column], shape === 'wide' ? 'byHeading' : undefined);
    });
  }

  return { symbolColumns, follow, askIfInDoubt };
}

export const columnOf = ({ column }: { column: number }) => column;

/** Such as CRSP's 10107 or Korea's 005930. */
const NUMERIC_ID = /^\d{4,12}$/;
const TICKER = /^[A-Z\d.^=:_-]+$/;
/** A change of 1.2%, a volume of 3.4M, a time, or a flag. */
const FIGURE = /^[-−+]?[\d.,\s]+[%KMBT万亿]$|^\d\d?:\d\d|^(true|false|yes|no)$/i;
const isFigure = (cell: string) =>
  !NUMERIC_ID.test(cell) && (isNumber(cell) || FIGURE.test(cell) || !!parseStamp(cell, false));
/** A step between two rows that one stock seldom takes. */
const JUMP = 1.25;
/** So few labels may be stocks even if each has a single row. */
const FEW = 4;

/**
 * For a column in a table that is taken for one stock. Stocks that share a day show by their two prices for it, but
 * those that share none would pass for one history. Their labels come in one run each, look like tickers or change
 * with the price, unlike weekdays and remarks.
 */
function mayBeSymbols(rows: { label: string; close: number }[]): boolean {
  const filled = rows.map((row, at) => ({ ...row, step: row.close / rows[at - 1]?.close })).filter((row) => row.label);
  const labels = [...new Set(filled.map(({ label }) => label))];
  const words = labels.filter((label) => !NUMERIC_ID.test(label));
  if (labels.length < 2 || 2 * filled.length <= rows.length) return false;
  if (words.some(isFigure)) return false;
  const changes = filled.filter(({ label }, at) => at && label !== filled[at - 1].label);
  const jumpsAlong = 2 * changes.filter(({ step }) => Math.max(step, 1 / step) > JUMP).length > changes.length;
  // Volumes are whole numbers too, but differ from day to day.
  if (2 * labels.length > rows.length && !(labels.length <= FEW && (words.length || jumpsAlong))) return false;
  return changes.length < labels.length || jumpsAlong || (words.length > 0 && words.every((word) => TICKER.test(word)));
}

const FACTOR = /fac|flag|因子|係数|계수/;
/** Other prices of the day, and figures that are the close times something that seldom changes. */
const OTHER_FIGURE =
  /^pre(v|close)|open|high|low|last|av(g|erage)|cap|mv|val|amount|turnover|shares|ratio|yield|^p[ebs](ttm|mrq|lyr)?$|pcf|[市昨額额率停]|前收|時価/;
/** A close times more than this is a company's value. */
const LARGEST_FACTOR = 1e4;
const ROWS_TO_RULE_OUT = 30;

/** None unless the heading leaves room for a close. */
function adjustedCandidate(column: number, heading: string): AdjustedCandidate[] {
  const [text, rest] = [normalise(heading), adjustedRole(heading)];
  const mayBePrice = rest ? rest === 'unknown' : (roleOf(heading) ?? 'close') === 'close' && !OTHER_FIGURE.test(text);
  return mayBePrice && !FACTOR.test(text) && !UNADJUSTED.test(text) ? [new AdjustedCandidate(column, !!rest)] : [];
}

/**
 * A column beside a raw close. An adjusted close keeps its ratio to the raw one from day to day, but for a step at
 * each split or dividend.
 */
export class AdjustedCandidate {
  private readonly last = new Map<string, { close: number; value: number; switches: number }>();
  private steps = 0;
  private steady = 0;
  private differs = false;

  constructor(
    readonly column: number,
    private readonly saysAdjusted: boolean,
  ) {}

  follow(row: Row, symbol: string, close: number, numbers: NumberReader): void {
    if (this.differs || this.steps > ROWS_TO_RULE_OUT + this.steady) return;
    const value = numbers.readLoosely(row[this.column]);
    if (!(value > 0 && value < LARGEST_FACTOR * close)) return;
    const last = this.last.get(symbol) ?? { close, value, switches: 0 };
    this.differs = this.saysAdjusted && value !== close && value !== last.value;
    // Four numbers, each perhaps rounded to a cent or to single precision.
    const rounding = 0.0101 / value + 0.0101 / close + 1e-6;
    if (Math.abs((value / close) * (last.close / last.value) - 1) > rounding) {
      this.steps++;
      // An adjusted close equals the raw one for one period at the most. A last trade does so on and off.
      if ((value === close || last.value === last.close) && ++last.switches > 1) this.steps += ROWS_TO_RULE_OUT;
    } else if (Math.abs(close / last.close - 1) > 2 * rounding) this.steady++;
    this.last.set(symbol, { close, value, switches: last.switches });
  }

  get mayBeAdjusted(): boolean {
    return this.differs || (this.steps > 0 && this.steady >= this.steps);
  }
}
