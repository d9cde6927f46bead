import { someOf } from '../../common/words.ts';
import type { Bars } from './bars.ts';
import { INTRADAY, type DateColumn } from './dates.ts';
import type { BarField } from './headings.ts';
import { checkGrid } from './limits.ts';
import { inDateRange, stockFilter } from './options.ts';
import { agree, grown, roomIn, type Panel } from './panel.ts';
import type { FileContext } from './context.ts';
import { detached, textOf } from './rows.ts';

/** In minutes. When the clocks change, two of an exchange's midnights can fall on one date in UTC. */
const SHORTEST_DAY = 23 * 60;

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
  private lastCell?: string;
  private last: Series | null = null;
  private readonly isWanted: (symbol: string) => boolean;

  constructor(
    private readonly dates: DateColumn,
    private readonly file: FileContext,
    private readonly panel: Panel,
  ) {
    this.isWanted = stockFilter(file.options, panel.seen);
  }

  /** Null for a stock that is filtered out. */
  of(symbol: string): Series | null {
    if (!this.isWanted(detached(symbol))) return null;
    if (!this.bySymbol.has(symbol)) {
      const series = { symbol: detached(symbol), values: new Float64Array(0), bars: {} };
      checkGrid(this.bySymbol.set(series.symbol, series).size, 0);
    }
    return this.bySymbol.get(symbol)!;
  }

  /** The same for a symbol as its cell spells it, which is cleaned only once. */
  ofCell(cell: string): Series | null {
    if (cell === this.lastCell) return this.last;
    this.lastCell = cell;
    let series = this.byCell.get(cell);
    if (series === undefined) this.byCell.set(detached(cell), (series = this.of(textOf(cell))));
    return (this.last = series);
  }

  /** False if the slot already holds another value. */
  put(series: Series, slot: number, value: number): boolean {
    if (slot >= series.values.length) {
      checkGrid(this.bySymbol.size, this.dates.dayCount);
      series.values = grown(series.values, this.dates.kept.length);
    }
    const known = series.values[slot];
    if (Number.isNaN(known)) series.values[slot] = value;
    else if (agree(known, value)) this.panel.duplicates++;
    else return false;
    return true;
  }

  putBar({ bars, values }: Series, slot: number, field: BarField, value: number): void {
    if (!Number.isNaN(value)) roomIn(bars, field, values.length)[slot] = value;
  }

  /** Settles the dates and hands everything to the panel, freeing each stock as it goes. */
  moveToPanel(warn: (warning: string) => void): void {
    if (this.dates.kept.length > this.dates.dayCount)
      for (const series of this.bySymbol.values()) this.checkDaily(series);
    const days = this.dates.resolve(warn);
    const empty = [...this.bySymbol.values()].filter(({ symbol, values }) => symbol && !values.length);
    const { from, to } = this.file.options;
    if (empty.length && !from && !to) warn(`no prices for ${someOf(empty.map(({ symbol }) => symbol))}.`);
    const keptDays = days.map((day) => (inDateRange(day, this.file.options) ? day : undefined));
    const add = this.panel.adder(this.file.path, keptDays);
    for (const series of this.bySymbol.values()) {
      add(series.symbol, series.values, series.bars);
      [series.values, series.bars] = [new Float64Array(0), {}];
    }
  }

  /** Several times on one date are fine for stocks on different exchanges, but not for one stock. */
  private checkDaily({ values }: Series): void {
    const { kept, lines } = this.dates;
    const slots = new Map<string, number>();
    kept.forEach((stamp, slot) => {
      if (!(values[slot] >= 0)) return;
      const earlier = slots.get(stamp.candidates[0]) ?? slot;
      slots.set(stamp.candidates[0], slot);
      const minutes = Math.abs(stamp.minutes - kept[earlier].minutes);
      if (minutes && minutes < SHORTEST_DAY && !agree(values[earlier], values[slot]))
        this.file.refuse(INTRADAY, lines.get(stamp));
    });
  }
}
