// Qlib's Alpha158: 13 columns from the day's own bar, then 29 families over five windows. Missing values are NaN.
import type { History } from '../market/history.ts';
import { EPSILON, FAMILIES, WINDOWS, writeWindowColumns, type Bars } from './alpha158-windows.ts';
import type { Points } from './segments.ts';

const BAR_COLUMNS = 'KMID KLEN KMID2 KUP KUP2 KLOW KLOW2 KSFT KSFT2 OPEN0 HIGH0 LOW0 VWAP0'.split(' ');

export const ALPHA158_NAMES = [...BAR_COLUMNS, ...FAMILIES.flatMap((family) => WINDOWS.map((n) => family + n))];

/** [T, N, 158]. A day without a close has no values, and windows skip it. */
export function alpha158(history: History): Points {
  const { days, stocks, listed } = history;
  const width = ALPHA158_NAMES.length;
  const values = new Float32Array(days * stocks * width).fill(NaN);
  for (let stock = 0; stock < stocks; stock++) {
    const bars = barsOf(history, stock);
    const rowOf = (day: number) => ((listed[stock] + day) * stocks + stock) * width;
    bars.close.forEach((close, day) => close > 0 && values.set(barColumns(bars, day), rowOf(day)));
    writeWindowColumns(bars, values, (day) => rowOf(day) + BAR_COLUMNS.length);
  }
  return { values, width };
}

/** From the stock's listing on. The close stands in for an open, high or low, and (H + L + C)/3 for a VWAP. */
function barsOf({ market, days, stocks, listed }: History, stock: number): Bars {
  const column = (grid: Float64Array | undefined, standIn: (day: number) => number) =>
    new Float64Array(days - listed[stock]).map((_, day) => {
      const value = grid?.[(listed[stock] + day) * stocks + stock] ?? NaN;
      return Number.isNaN(value) ? standIn(day) : value;
    });
  const { bars = {} } = market;
  const close = column(market.closes, () => NaN);
  const [open, high, low] = [bars.open, bars.high, bars.low].map((grid) => column(grid, (day) => close[day]));
  const vwap = column(bars.vwap, (day) => (high[day] + low[day] + close[day]) / 3);
  return { open, high, low, close, vwap, volume: column(bars.volume, () => NaN) };
}

function barColumns(bars: Bars, day: number): number[] {
  const [open, high, low, close] = [bars.open[day], bars.high[day], bars.low[day], bars.close[day]];
  const span = high - low + EPSILON;
  const upper = high - Math.max(open, close);
  const lower = Math.min(open, close) - low;
  const shift = 2 * close - high - low;
  return [
    (close - open) / open,
    (high - low) / open,
    (close - open) / span,
    upper / open,
    upper / span,
    lower / open,
    lower / span,
    shift / open,
    shift / span,
    open / close,
    high / close,
    low / close,
    bars.vwap[day] / close,
  ];
}
