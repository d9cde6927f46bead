// The day-block bootstrap. It redraws runs of whole days, wrapping round at the end, and so keeps both the
// correlation among the stocks of a day and that from one day to the next.
import { mean, range, sum } from '../common/arrays.ts';
import { Random } from '../common/random.ts';
import { accuracy, upRate, type Confusion } from './classification.ts';
import { FIGURES, figuresOf, pooled, sizeOf, type Day, type Figure } from './daily.ts';
import { criticalValue } from './normal.ts';
import { blockLength, blocksIn, leastDays, widening } from './overlap.ts';
import { errorOverDays, LEVEL, type Test } from './significance.ts';

export interface Resampling {
  seed?: number;
  resamples?: number;
  /** The forecast's, from `overlapOf`. */
  overlap?: number;
}

export type Interval = [low: number, high: number];

/** How far back the models read. */
const MEMORY_DAYS = 20;

/** The days of one draw: blocks that begin at random. */
export function redrawDays(days: number, length: number, random: Random): number[] {
  let day = 0;
  return range(0, days).map((place) => (day = place % length ? (day + 1) % days : random.below(days)));
}

/**
 * The middle 95% of a figure's redrawn values. Overlapping outcomes leave so few blocks that this would be too narrow, so
 * it is then stretched about its median, as from a normal interval to Student's.
 */
export function percentileInterval(values: number[], days: number, overlap: number): Interval {
  const [sorted, tail] = [Float64Array.from(values).sort(), Math.floor((values.length * LEVEL) / 2)];
  const ends: Interval = [sorted[tail], sorted[sorted.length - 1 - tail]];
  if (overlap === 1) return ends;
  const [median, blocks] = [sorted[sorted.length >> 1], blocksIn(days, overlap)];
  const student = (criticalValue(LEVEL / 2, blocks) / criticalValue(LEVEL / 2)) * Math.sqrt(blocks / (blocks - 1));
  return ends.map((end) => median + (end - median) * student * widening(days, overlap)) as Interval;
}

/** What each figure can be. */
const LIMITS: Record<Figure, Interval> = {
  acc: [0, 1],
  mcc: [-1, 1],
  asr: [-Infinity, Infinity],
  rmdd: [0, 1],
  totalReturn: [-1, Infinity],
};

/** 95% percentile intervals for each figure's mean over seeds. The seeds must be on the same days, and share the draw. */
export function bootstrapIntervals(
  seeds: Day[][],
  { seed = 0, resamples = 1000, overlap = 1 }: Resampling = {},
): Record<Figure, Interval | null> {
  const [random, days] = [new Random(seed), seeds[0].length];
  const length = blockLength(days, overlap);
  const draws = FIGURES.map((): number[] => []);
  for (let draw = 0; days >= leastDays(overlap) && draw < resamples; draw++) {
    const picks = redrawDays(days, length, random);
    const figures = seeds.map((series) => figuresOf(picks.map((pick) => series[pick])));
    FIGURES.forEach((figure, index) => {
      const defined = figures.map((each) => each[figure]).filter((value) => value !== null);
      if (defined.length) draws[index].push(mean(defined));
    });
  }
  const intervals = draws.map((values, index) => {
    if (values.length < (1 - LEVEL) * resamples) return null;
    const [least, most] = LIMITS[FIGURES[index]];
    return percentileInterval(values, days, overlap).map((end) => Math.min(most, Math.max(least, end)));
  });
  return Object.fromEntries(FIGURES.map((figure, i) => [figure, intervals[i]])) as Record<Figure, Interval | null>;
}

/** Pesaran and Timmermann's question, whether calls covary with outcomes, asked of days. One-sided. */
export function skillTest(days: Confusion[], resampling?: Resampling): Test | null {
  const [scored, counts] = [days.filter(sizeOf), pooled(days)];
  const total = sizeOf(counts);
  const [went, said] = [upRate(counts), (counts.tp + counts.fp) / total];
  const extraRises = scored.map((day) => day.tp + day.fn - went * sizeOf(day));
  const memory = Math.min(MEMORY_DAYS + 2 * ((resampling?.overlap ?? 1) - 1), Math.floor(scored.length / 3));
  const products = scored.map(({ tp, tn, fp, fn }, day) => {
    const product = (1 - said) * (tp * (1 - went) - fp * went) + said * (tn * went - fn * (1 - went));
    // Calls are made from earlier outcomes, which are also in the mean `went`. Left alone, that flatters a model that
    // bets on reversal. This puts back what centring took out, allowing for its own sums being centred too.
    const extraCalls = tp + fp - said * sizeOf(scored[day]);
    const remembered = sum(extraRises.slice(Math.max(0, day - memory), day));
    return product + (extraCalls * remembered) / (total * (1 - memory / scored.length));
  });
  const found = redrawMean(products, resampling);
  // A few months tell little of the skew, so the p-value is the larger of those with and without it.
  return found && { statistic: found.statistic, p: Math.max(found.above, found.beyond / 2) };
}

/** Each day's error rate of A less that of B, for two series on the same stock-days. */
export function lossDifferences(a: Confusion[], b: Confusion[]): number[] {
  return a.flatMap((day, index) => (sizeOf(day) ? accuracy(b[index]) - accuracy(day) : []));
}

/** Whether the mean of `lossDifferences` is 0. A statistic below 0 favours A. Two-sided. */
export function differenceTest(differences: number[], resampling?: Resampling): Test | null {
  const found = redrawMean(differences, resampling);
  return found && { statistic: found.statistic, p: found.beyond };
}

/**
 * The t statistic of a mean, and the shares of redrawn ones that are as high, and as far from 0. Each redrawn mean is
 * divided by its own standard error, which matters on a test period of a few months.
 */
function redrawMean(series: number[], { seed = 0, resamples = 1999, overlap = 1 }: Resampling = {}) {
  const [days, length, centre] = [series.length, blockLength(series.length, overlap), mean(series)];
  const error = errorOverDays(series, overlap);
  if (!error) return null;
  const statistic = centre / error;
  const wrapped = [...series, ...series.slice(0, length)];
  const blocks = series.map((_, start) => sum(wrapped.slice(start, start + length)) - length * centre);

  const [random, count] = [new Random(seed), Math.round(days / length)];
  let [above, beyond] = [1, 1];
  for (let draw = 0; draw < resamples; draw++) {
    let [total, squares] = [0, 0];
    for (let i = 0; i < count; i++) {
      const block = blocks[random.below(days)];
      total += block;
      squares += block * block;
    }
    const redrawn = total / Math.sqrt(squares - (total * total) / count);
    if (!(redrawn < statistic)) above++;
    if (!(Math.abs(redrawn) < Math.abs(statistic))) beyond++;
  }
  return { statistic, above: above / (1 + resamples), beyond: beyond / (1 + resamples) };
}
