// A row of the comparison: the seeds of one variant of one model, an uploaded forecast, or a reference.
import { mean, sampleDeviation } from '../../common/arrays.ts';
import { fixed } from '../../common/format.ts';
import type { Trading } from '../../evaluation/backtest.ts';
import { bootstrapIntervals, type Interval } from '../../evaluation/bootstrap.ts';
import {
  daysOf,
  FIGURES,
  figuresOf,
  meanOverSeeds,
  NOT_TRADED,
  onSameDays,
  pooled,
  sizeOf,
} from '../../evaluation/daily.ts';
import type { Day, Figure } from '../../evaluation/daily.ts';
import { callsOf, type Forecast } from '../../evaluation/forecast.ts';
import { equity } from '../../evaluation/performance.ts';
import { scoreProbabilities, SCORES_NOTE } from '../../evaluation/scores.ts';
import { modelOf, type ModelName } from '../../models/catalogue.ts';
import type { Model } from '../../models/model.ts';
import type { Settings } from '../../experiment/settings.ts';
import { overlapOf } from '../../evaluation/overlap.ts';
import { commonerLabel, trivialAnswer } from '../../evaluation/trivial.ts';
import { show } from '../../evaluation/labels.ts';
import { targetOf } from '../../targets/target.ts';

export interface Spread {
  /** Over the seeds for which the figure is defined, of which there are `count`. */
  mean: number | null;
  /** Null with fewer than two. */
  deviation: number | null;
  count: number;
}

export interface SeedResult extends Record<Figure, number | null> {
  /** Null where there is nothing to seed. */
  seed: number | null;
  forecast: Forecast;
  days: Day[];
  daysTraded: number;
}

export interface Row {
  /** Unique within its scenario, and the same in every scenario. Links hold it. */
  key: string;
  label: string;
  /** The label, and whatever tells it from other rows with that label. */
  name: string;
  /** How it was set up, such as 'fast recipe, k = 50'. */
  variant: string;
  model: ModelName | null;
  role: Model['role'] | 'upload';
  /** Of one of its runs. */
  settings?: Settings;
  /** Whose numbers these are. Null if every version of the method gives the same. */
  method?: 'current' | 'earlier' | null;
  /** Of an upload's predictions, or of the bars that a model read. */
  hash?: string;
  /** An upload that misses much of the test period, or reaches beyond it. */
  partial?: boolean;
  /** Its predictions are scores, so it has no accuracy or MCC. */
  ranksOnly?: boolean;
  seeds: SeedResult[];
  figures: Record<Figure, Spread>;
  stockDays: number;
  /** The value of 1 split evenly among the seeds at each close, after each day. */
  equity: { dates: string[]; values: number[] };
  notes: string[];
}

type Heading = Omit<Row, 'name' | 'seeds' | 'figures' | 'stockDays' | 'equity'>;

export function spreadOf(values: (number | null)[]): Spread {
  const defined = values.filter((value) => value !== null);
  const count = defined.length;
  return { mean: count ? mean(defined) : null, deviation: count > 1 ? sampleDeviation(defined) : null, count };
}

export function seedResult(seed: number | null, forecast: Forecast, trading: Trading): SeedResult {
  return resultOfDays(seed, forecast, cachedDays(forecast, trading));
}

export function rowOf(heading: Heading, seeds: SeedResult[]): Row {
  const spreads = FIGURES.map((figure) => [figure, spreadOf(seeds.map((seed) => seed[figure]))]);
  const days = meanOverSeeds(onSameDays(seeds.map((seed) => seed.days))).filter(({ net }) => !Number.isNaN(net));
  const [{ forecast }] = seeds;
  const scores = forecast.ranksOnly && remember(forecast, 'scores', () => describeScores(forecast));
  return {
    ...heading,
    name: heading.label,
    seeds,
    figures: Object.fromEntries(spreads),
    stockDays: sizeOf(pooled(seeds[0].days)),
    equity: { dates: days.map((day) => day.date), values: equity(days.map((day) => day.net)) },
    ...(scores && { ranksOnly: true, stockDays: scores.stockDays, notes: [scores.note, ...heading.notes] }),
  };
}

function describeScores(forecast: Forecast) {
  const { auc, meanRankIc } = scoreProbabilities(forecast);
  const note = `${SCORES_NOTE} Their AUC is ${fixed(auc, 3)} (chance: 0.5), and their mean rank IC ${fixed(meanRankIc, 3)} (chance: 0).`;
  return { note, stockDays: callsOf(forecast).length };
}

/**
 * A constant answer and, if the target is traded, the market, on the active stocks of a forecast. For the target "up" that
 * answer is the paper's always-up, which is also a way to trade. For any other it is the commoner label.
 */
export function referenceRows(forecast: Forecast, trading: Trading) {
  const saying = (label: number) =>
    remember(forecast, `always ${label}`, () => ({
      ...forecast,
      ranksOnly: false,
      probabilities: Float64Array.from(forecast.active, (active) => (active ? label : NaN)),
    }));
  const alwaysUp = seedResult(null, saying(1), trading);
  const { label, heading, name, acc } = commonerLabel(alwaysUp.acc!, forecast);
  const common = { variant: '', role: 'reference' as const, model: null, notes: [] };
  const rows: Row[] = [];
  if (forecast.target === 'up') {
    const notes = label ? [] : [`Down was the commoner label, and ${name} scores ${show('acc', acc)}.`];
    rows.push(
      rowOf({ ...common, key: 'always-up', label: modelOf('always-up').label, model: 'always-up', notes }, [alwaysUp]),
    );
  } else {
    const days = remember(forecast, 'trivial days', () =>
      trivialAnswer(alwaysUp.days).days.map((day) => ({ ...day, ...NOT_TRADED })),
    );
    rows.push(
      rowOf({ ...common, key: `always-${targetOf(forecast).answers[label]}`, label: heading }, [
        resultOfDays(null, saying(label), days),
      ]),
    );
  }
  if (targetOf(forecast).traded) {
    const held = remember(alwaysUp.days, 'market', () =>
      alwaysUp.days.map((day) => ({ ...day, ...pooled([]), net: day.market, traded: true })),
    );
    const market = { ...common, key: 'market', label: 'Market', variant: 'equal weights, no costs' };
    rows.push(rowOf(market, [resultOfDays(null, saying(1), held)]));
  }
  return { rows, trivial: { name, acc } };
}

/**
 * 95% day-block bootstrap intervals for the row's means. They show the variation from the choice of test days,
 * and the deviation shows that from the seed. This is the slow part of a table, so it is apart from `rowOf`, and remembered.
 */
export function intervalsOf({ seeds }: Row): Record<Figure, Interval | null> {
  const [series, overlap] = [seeds.map((seed) => seed.days), overlapOf(seeds[0].forecast)];
  const holder = series.reduce<object>((node, days) => remember(node, days, () => ({})), series[0]);
  return remember(holder, 'intervals', () => bootstrapIntervals(onSameDays(series), { overlap }));
}

function resultOfDays(seed: number | null, forecast: Forecast, days: Day[]): SeedResult {
  return { seed, forecast, days, ...figuresOf(days), daysTraded: days.filter((day) => day.traded).length };
}

/** Only the last few rules are kept, since dragging a gate makes a new one at every step. */
function cachedDays(forecast: Forecast, trading: Trading): Day[] {
  const kept = remember(forecast, 'days', () => new Map<string, Day[]>());
  const key = JSON.stringify(trading);
  const days = kept.get(key) ?? daysOf(forecast, trading);
  kept.delete(key);
  if (kept.set(key, days).size > 3) kept.delete(kept.keys().next().value!);
  return days;
}

const memory = new WeakMap<object, Map<unknown, unknown>>();

/** A table is made again each time a run finishes, mostly from the same forecasts, which never change. */
export function remember<Value>(owner: object, key: unknown, compute: () => Value): Value {
  const values = memory.get(owner) ?? memory.set(owner, new Map()).get(owner)!;
  if (!values.has(key)) values.set(key, compute());
  return values.get(key) as Value;
}
