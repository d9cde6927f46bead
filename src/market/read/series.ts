import { someOf } from '../../common/words.ts';
import type { Bars } from './bars.ts';
import { INTRADAY, type DateColumn } from './dates.ts';
import type { BarField } from './headings.ts';
import { checkGrid } from './limits.ts';
import { inDateRange, stockFilter, type TableOptions } from './options.ts';
import { agree, conflict, grown, roomIn, type Panel } from './panel.ts';
import { type Place } from './problems.ts';
import { detached, textOf } from './rows.ts';

/** One stock's values, by the slots of the file's DateColumn. */
export interface Series {
  symbol: string;
  values: Float64Array;
  bars: Bars;
}

/** One file's values, held until its dates are settled. */
export class FileSeries {
  private readonly bySymbol = new Map<string, Series>();
  private readonly byCell = new Map<string, Series | null>();
  private readonly isWanted: (symbol: string) => boolean;
  private duplicates = 0;

  constructor(
    private readonly dates: DateColumn,
    private readonly place: Place,
    private readonly options: TableOptions,
  ) {
    this.isWanted = stockFilter(options);
  }

  get count(): number {
    return this.bySymbol.size;
  }

  /** Null for a stock that is filtered out. */
  of(symbol: string): Series | null {
    if (!this.isWanted(symbol)) return null;
    if (!this.bySymbol.has(symbol)) {
      const series = { symbol: detached(symbol), values: new Float64Array(0), bars: {} };
      checkGrid(this.bySymbol.set(series.symbol, series).size, 0);
    }
    return this.bySymbol.get(symbol)!;
  }

  /** The same for a symbol as its cell spells it, which is cleaned only once. */
  ofCell(cell: string): Series | null {
    let series = this.byCell.get(cell);
    if (series === undefined) this.byCell.set(detached(cell), (series = this.of(textOf(cell))));
    return series;
  }

  /** False if the slot already holds another value. */
  put(series: Series, slot: number, value: number): boolean {
    if (slot >= series.values.length) {
      checkGrid(this.bySymbol.size, this.dates.dayCount);
      series.values = grown(series.values, this.dates.kept.length);
    }
    const known = series.values[slot];
    if (Number.isNaN(known)) series.values[slot] = value;
    else if (agree(known, value)) this.duplicates++;
    else return false;
    return true;
  }

  putBar({ bars, values }: Series, slot: number, field: BarField, value: number): void {
    if (!Number.isNaN(value)) roomIn(bars, field, values.length)[slot] = value;
  }

  /** Hands everything over, given each slot's trading day, and frees each stock as it goes. */
  moveTo(panel: Panel, days: string[], warn: (warning: string) => void): void {
    const empty = [...this.bySymbol.values()].filter(({ symbol, values }) => symbol && !values.length);
    const { from, to } = this.options;
    if (empty.length && !from && !to) warn(`no prices for ${someOf(empty.map(({ symbol }) => symbol))}.`);
    const isShared = new Set(days).size < days.length;
    const keptDays = days.map((day) => (inDateRange(day, this.options) ? day : undefined));
    const add = panel.adder(this.place.file, keptDays);
    for (const series of this.bySymbol.values()) {
      if (isShared) this.checkOneADay(series, days);
      add(series.symbol, series.values, series.bars);
      [series.values, series.bars] = [new Float64Array(0), {}];
    }
    panel.duplicates += this.duplicates;
  }

  /** Several stamps on one day are fine for stocks on different exchanges, but not for one stock. */
  private checkOneADay({ symbol, values }: Series, days: string[]): void {
    const { kept, lines } = this.dates;
    const slots = new Map<string, number>();
    days.forEach((day, slot) => {
      if (!(values[slot] >= 0)) return;
      const earlier = slots.get(day) ?? slot;
      slots.set(day, earlier);
      if (agree(values[earlier], values[slot])) return;
      if (kept[earlier].minutes !== kept[slot].minutes) this.place.refuse(INTRADAY, lines.get(kept[slot]));
      this.place.refuse(`${conflict(symbol, day, values[earlier], values[slot])}. Remove one of the rows.`);
    });
  }
}
