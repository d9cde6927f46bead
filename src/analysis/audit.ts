// The look-ahead audit: bend everything after one day, run again from scratch, and see that nothing earlier moved.
import * as v from 'valibot';
import { InputError } from '../common/errors.ts';
import { fixed } from '../common/format.ts';
import { Random } from '../common/random.ts';
import { accuracy, confusionOf } from '../evaluation/classification.ts';
import { callsOf, type Forecast } from '../evaluation/forecast.ts';
import { cleanMarket, marketAsRead } from '../market/clean/index.ts';
import { lastDayUntil, type Market } from '../market/market.ts';
import { splitDays } from '../market/split.ts';
import { modelOf } from '../models/catalogue.ts';
import { warmUpDays } from '../models/settings.ts';
import { leakyLstm } from '../models/smoothed/leaky.ts';
import { predictionDay, type TargetChoice } from '../targets/target.ts';
import { runExperiment, type Progress, type RunOptions } from '../experiment/run.ts';
import { DateSchema, parseOrExplain, parseSettings, type Settings } from '../experiment/settings.ts';
import { headlineScores } from '../evaluation/metrics.ts';

/** 'honest' is the leaky model's twin, MA+LSTM, which shows what the leak did to accuracy. */
export type AuditPass = 'original' | 'bent' | 'honest';

export interface AuditOptions extends Pick<RunOptions, 'backend' | 'helpers'> {
  /** The last day that is left as it is. By default, the middle of the test period. */
  date?: string;
  /** Audit a deliberately leaky model in place of the one in the settings. */
  leaky?: boolean;
  onProgress?(progress: Progress, pass: AuditPass): unknown;
}

/** Its scores are on the real prices. */
export interface Audit extends TargetChoice, ReturnType<typeof headlineScores> {
  label: string;
  /** The last trading day that was left as it is. */
  date: string;
  /** The largest change in probability among the predictions made at each close. One that came or went counts as 1. */
  days: { date: string; change: number }[];
  /** The largest at any close up to `date`, and at any after it. */
  before: number;
  after: number;
  /** Runs repeat exactly, so there is no tolerance: `before` must be 0. */
  passed: boolean;
  acc: number;
  /** Of the leaky model's honest twin. */
  honestAcc: number | null;
  sentence: string;
}

const LEAKY_LABEL = 'Centred MA+LSTM (leaky)';
/** The deviation of the daily step in the logarithm of a bend. */
const BEND = 0.05;

export async function runAudit(given: Market, input: Partial<Settings>, options: AuditOptions = {}): Promise<Audit> {
  const { leaky, backend, helpers, onProgress } = options;
  const market = cleanMarket(given);
  const settings = parseSettings(leaky ? { ...input, model: 'ma-lstm' } : input);
  const day = chooseDay(market, settings, options.date);
  const forecast = async (prices: Market, pass: AuditPass) => {
    const learner = leaky && pass !== 'honest' ? leakyLstm : undefined;
    const report = (progress: Progress) => onProgress?.(progress, pass);
    return (await runExperiment(prices, settings, { backend, helpers, learner, onProgress: report })).test;
  };
  const original = await forecast(market, 'original');
  // The prices are bent before they are cleaned, so that the cleaning is audited too.
  const asRead = marketAsRead(market);
  const bent = await forecast(bendAfter(asRead, asRead.dates.indexOf(market.dates[day])), 'bent');
  const honestAcc = leaky ? accuracyOf(await forecast(market, 'honest')) : null;

  const [date, firstClose] = [market.dates[day], predictionDay(market.dates.indexOf(original.dates[0]))];
  const days = largestChanges(original, bent).map((change, row) => ({ date: market.dates[firstClose + row], change }));
  const [before, after] = [true, false].map((early) =>
    Math.max(...days.filter((each) => each.date <= date === early).map((each) => each.change)),
  );
  const label = leaky ? LEAKY_LABEL : modelOf(settings.model).label;
  const scores = { acc: accuracyOf(original), ...headlineScores(original), honestAcc };
  const { target, horizon } = settings;
  const audit = { label, target, horizon, date, days, before, after, passed: before === 0, ...scores };
  return { ...audit, sentence: sentenceOf(audit) };
}

/** The first and last dates that can be chosen: after validation, and with a later prediction to move. */
export function auditableDates(market: Pick<Market, 'dates'>, settings: Settings): [first: string, last: string] {
  const { test, end } = splitDays(market, settings, warmUpDays(settings));
  if (end - test < 3)
    throw new InputError('An audit needs at least three trading days in the test period. Lengthen it.');
  return [market.dates[test], market.dates[end - 3]];
}

/** A copy in which every value after a day is multiplied by a random walk, one for each stock and field. */
export function bendAfter(market: Market, day: number): Market {
  const random = new Random(day);
  const bend = (values: Float64Array) => {
    const width = values.length / market.dates.length;
    const factors = new Float64Array(width).fill(1);
    return values.map((value, cell) =>
      cell < (day + 1) * width ? value : value * (factors[cell % width] *= Math.exp(BEND * random.normal())),
    );
  };
  const { closes, bars, index } = market;
  return {
    ...market,
    closes: bend(closes),
    bars: bars && Object.fromEntries(Object.entries(bars).map(([field, values]) => [field, values && bend(values)])),
    index: index && { ...index, closes: bend(index.closes), traded: index.traded && bend(index.traded) },
  };
}

function chooseDay(market: Market, settings: Settings, date?: string): number {
  const [first, last] = auditableDates(market, settings);
  if (date === undefined) return (lastDayUntil(market, first) + lastDayUntil(market, last)) >> 1;
  parseOrExplain(v.object({ date: DateSchema }), { date });
  if (first <= date && date <= last) return lastDayUntil(market, date);
  throw new InputError(
    `The audit cannot bend the prices after ${date}. Choose a day from ${first} to ${last}: earlier days rightly ` +
      'shape the model, and later ones leave no prediction to move.',
  );
}

/** For each of `a`'s dates. Bending can turn a padded date into a session, so `b` may have others. */
function largestChanges(a: Forecast, b: Forecast): number[] {
  const stocks = a.symbols.length;
  return a.dates.map((date, row) => {
    const other = b.dates.indexOf(date);
    return a.symbols.reduce((largest, _, stock) => {
      const [p, q] = [a.probabilities[row * stocks + stock], b.probabilities[other * stocks + stock] ?? NaN];
      return Object.is(p, q) ? largest : Math.max(largest, Math.abs(p - q) || 1);
    }, 0);
  });
}

function accuracyOf(forecast: Forecast): number {
  return accuracy(confusionOf(callsOf(forecast)));
}

function sentenceOf({ label, date, before, after, passed, acc, honestAcc }: Omit<Audit, 'sentence'>): string {
  const later = after ? `later ones moved by up to ${after.toPrecision(2)}` : 'no later one moved either';
  const finding = passed
    ? `${label} passes: with the prices after ${date} bent, no prediction made by that close moved, and ${later}.`
    : `${label} fails: bending the prices after ${date} moved predictions made by that close, by up to ${before.toPrecision(2)}.`;
  if (honestAcc === null) return finding;
  return `${finding} Its ACC is ${fixed(acc, 3)}, where the same model on a trailing average has ${fixed(honestAcc, 3)}.`;
}
