// Alpha158's 145 window columns. The five windows all end today, so one walk back in time serves them all.
import { Moments } from './moments.ts';

/** One stock's days, NaN where a value is missing. */
export type Bars = Record<'open' | 'high' | 'low' | 'close' | 'volume' | 'vwap', Float64Array>;

export const WINDOWS = [5, 10, 20, 30, 60];
export const FAMILIES = (
  'ROC MA STD BETA RSQR RESI MAX MIN QTLU QTLD RANK RSV IMAX IMIN IMXD CORR CORD ' +
  'CNTP CNTN CNTD SUMP SUMN SUMD VMA VSTD WVMA VSUMP VSUMN VSUMD'
).split(' ');

export const EPSILON = 1e-12;
/** A correlation is missing when an input's deviation is no more than this. */
const FLAT = 2e-5;

/** Writes the columns of each day that has a close, from `out[startOf(day)]` on. */
export function writeWindowColumns(bars: Bars, out: Float32Array, startOf: (day: number) => number): void {
  const { close } = bars;
  const walk = new Walk(bars);
  const sorted = WINDOWS.map((n) => new SortedWindow(n));
  for (let day = 0; day < close.length; day++) {
    for (let w = 0; w < WINDOWS.length; w++) {
      if (day >= WINDOWS[w]) sorted[w].remove(close[day - WINDOWS[w]]);
      sorted[w].insert(close[day]);
    }
    if (Number.isNaN(close[day])) continue;
    walk.begin(day);
    for (let w = 0, start = startOf(day); w < WINDOWS.length; w++) {
      walk.backTo(Math.max(0, day - WINDOWS[w] + 1));
      const columns = walk.columns(WINDOWS[w], sorted[w]);
      for (let family = 0; family < columns.length; family++)
        out[start + family * WINDOWS.length + w] = columns[family];
    }
  }
}

class Walk {
  private readonly logVolume: Float64Array;
  private readonly growth: Float64Array;
  private readonly logVolumeGrowth: Float64Array;
  private readonly trend = new Moments();
  private readonly levels = new Moments();
  private readonly growths = new Moments();
  private readonly volumes = new Moments();
  private readonly turnover = new Moments();
  private readonly priceSteps = new Steps();
  private readonly volumeSteps = new Steps();
  private today = 0;
  private oldest = 0;
  private highest = 0;
  private lowest = 0;

  constructor(private readonly bars: Bars) {
    const ratios = (values: Float64Array) => values.map((value, day) => (day ? value / values[day - 1] : NaN));
    this.logVolume = bars.volume.map(Math.log1p);
    this.growth = ratios(bars.close);
    this.logVolumeGrowth = ratios(bars.volume).map(Math.log1p);
  }

  begin(today: number): void {
    this.today = this.highest = this.lowest = today;
    this.oldest = today + 1;
    for (const sums of [this.trend, this.levels, this.growths, this.volumes, this.turnover]) sums.clear();
    this.priceSteps.clear();
    this.volumeSteps.clear();
  }

  backTo(oldest: number): void {
    const { high, low, close, volume } = this.bars;
    for (let day = this.oldest - 1; day >= oldest; day--) {
      this.trend.add(close[day], day);
      this.levels.add(close[day], this.logVolume[day]);
      this.growths.add(this.growth[day], this.logVolumeGrowth[day]);
      this.volumes.add(volume[day], 0);
      this.turnover.add(Math.abs(this.growth[day] - 1) * volume[day], 0);
      if (high[day] >= high[this.highest]) this.highest = day; // the oldest day wins a tie
      if (low[day] <= low[this.lowest]) this.lowest = day;
      if (!day) continue;
      this.priceSteps.add(close[day] - close[day - 1]);
      this.volumeSteps.add(volume[day] - volume[day - 1]);
    }
    this.oldest = oldest;
  }

  /** In the order of `FAMILIES`. */
  columns(n: number, sorted: SortedWindow): number[] {
    const { bars, today, oldest, trend, priceSteps, volumeSteps } = this;
    const close = bars.close[today];
    const volume = bars.volume[today] + EPSILON;
    const high = bars.high[this.highest];
    const low = bars.low[this.lowest];
    return [
      today < n ? NaN : bars.close[today - n] / close,
      trend.mean() / close,
      trend.deviation() / close,
      trend.slope() / close,
      trend.correlation(FLAT) ** 2,
      (close - trend.lineAt(today)) / close,
      high / close,
      low / close,
      sorted.quantile(0.8) / close,
      sorted.quantile(0.2) / close,
      sorted.rank(close),
      (close - low) / (high - low + EPSILON),
      (this.highest - oldest + 1) / n,
      (this.lowest - oldest + 1) / n,
      (this.highest - this.lowest) / n,
      this.levels.correlation(FLAT),
      this.growths.correlation(FLAT),
      priceSteps.ups / priceSteps.count,
      priceSteps.downs / priceSteps.count,
      (priceSteps.ups - priceSteps.downs) / priceSteps.count,
      priceSteps.share(1, 0),
      priceSteps.share(0, 1),
      priceSteps.share(1, -1),
      this.volumes.mean() / volume,
      this.volumes.deviation() / volume,
      this.turnover.deviation() / (this.turnover.mean() + EPSILON),
      volumeSteps.share(1, 0),
      volumeSteps.share(0, 1),
      volumeSteps.share(1, -1),
    ];
  }
}

/** Day-to-day changes, counted and summed by their sign. */
class Steps {
  count = 0;
  ups = 0;
  downs = 0;
  private rise = 0;
  private fall = 0;

  clear(): void {
    this.count = this.ups = this.downs = this.rise = this.fall = 0;
  }

  add(step: number): void {
    if (Number.isNaN(step)) return;
    const size = Math.abs(step);
    this.count++;
    this.ups += +(step > 0);
    this.downs += +(step < 0);
    this.rise += (size + step) / 2;
    this.fall += (size - step) / 2;
  }

  /** A weighted sum of the rises and the falls, over all movement. */
  share(ofRises: number, ofFalls: number): number {
    return this.count ? (ofRises * this.rise + ofFalls * this.fall) / (this.rise + this.fall + EPSILON) : NaN;
  }
}

/** A window's values in ascending order. NaN is ignored. */
class SortedWindow {
  private readonly values: Float64Array;
  private count = 0;

  constructor(size: number) {
    this.values = new Float64Array(size);
  }

  insert(value: number): void {
    if (Number.isNaN(value)) return;
    let place = this.count++;
    for (; place > 0 && this.values[place - 1] > value; place--) this.values[place] = this.values[place - 1];
    this.values[place] = value;
  }

  remove(value: number): void {
    if (Number.isNaN(value)) return;
    for (let place = this.firstAt(value) + 1; place < this.count; place++) this.values[place - 1] = this.values[place];
    this.count--;
  }

  quantile(q: number): number {
    const position = q * (this.count - 1);
    const below = this.values[Math.floor(position)];
    return below + (position - Math.floor(position)) * (this.values[Math.ceil(position)] - below);
  }

  /** Of a value in the window: from 1, ties averaged, over the count. */
  rank(value: number): number {
    const first = this.firstAt(value);
    let end = first + 1;
    while (end < this.count && this.values[end] === value) end++;
    return (first + 1 + end) / 2 / this.count;
  }

  private firstAt(value: number): number {
    let place = 0;
    while (this.values[place] < value) place++;
    return place;
  }
}
