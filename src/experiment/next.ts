// Applies a saved run to the newest prices. Nothing is fitted again.
import { InputError } from '../common/errors.ts';
import { count, someOf } from '../common/words.ts';
import { selectBackend, type BackendChoice } from '../compute/backend.ts';
import { byStock } from '../evaluation/breakdown.ts';
import { callsOf } from '../evaluation/forecast.ts';
import { lastDays } from '../market/history.ts';
import type { Market } from '../market/market.ts';
import { locateSplit } from '../market/split.ts';
import { modelOf } from '../models/catalogue.ts';
import { warmUpDays } from '../models/settings.ts';
import { Study } from '../models/study.ts';
import { restoreModel } from '../training/fit.ts';
import { type TargetChoice } from '../targets/target.ts';
import { commonerLabel } from '../evaluation/trivial.ts';
import { confusionOf, upRate } from '../evaluation/classification.ts';
import { identifyPrices } from './key.ts';
import { earlierMethodNote, marketForMethod, METHOD } from './method.ts';
import { fitsFor, meanOf } from './parts.ts';
import type { Run } from './record.ts';
import { checkSize } from './run.ts';

export interface NextDay extends TargetChoice {
  /** The last close. The probabilities are for the horizon that begins there. */
  date: string;
  /** Highest probability first, each with the run's record on it in the test period: null if it had none. */
  stocks: {
    symbol: string;
    probability: number;
    testDays: number;
    testAcc: number | null;
    /** Of the label that was the commoner one over the whole test. */
    baselineAcc: number | null;
    alwaysUpAcc: number | null;
  }[];
  notes: string[];
}

export async function predictNextDay(given: Market, run: Run, backend: BackendChoice = 'auto'): Promise<NextDay> {
  const { settings, test } = run;
  const whole = marketForMethod(given, run.method);
  const [date, warmUp] = [whole.dates.at(-1)!, warmUpDays(settings)];
  const lookBack = modelOf(settings.model).lookBack?.(settings) ?? Infinity;
  const market = lastDays(whole, Math.max(lookBack, warmUp) + 2);
  checkSize(market);
  if (date < test.dates[0]) {
    throw new InputError(
      `These prices end on ${date}, among the days that the run learned from. Load prices that reach ${test.dates[0]} or later.`,
    );
  }
  if (run.data.simulated !== market.simulated) {
    throw new InputError(
      `The run was made on ${run.data.name}, and a model of simulated prices says nothing of real ones, nor the reverse. Train on these prices.`,
    );
  }
  await selectBackend(backend);

  const members = [];
  const notes = new Set(whole.cleaned?.notes);
  const earlier = run.method < METHOD && earlierMethodNote(run, await identifyPrices(given));
  if (earlier) notes.add(earlier);
  let cells: Int32Array = new Int32Array(0);
  for (const { testFrom, learned, weights } of fitsFor(run.fits, date)) {
    const study = new Study(market, settings, locateSplit(market, { ...settings, testFrom }, warmUp), { ...learned });
    cells = study.history.active(market.dates.length - 1, warmUp);
    if (!cells.length)
      throw new InputError(
        `No stock has a price on ${date} and ${warmUp} trading days before it. Load a longer history.`,
      );
    members.push(await (await restoreModel(study, weights)).predict([cells]));
    study.notes.forEach((note) => notes.add(note));
  }

  const calls = callsOf(test);
  const [records, trivial] = [byStock(calls), commonerLabel(upRate(confusionOf(calls)), test)];
  const stocks = [...meanOf(members)].map((probability, index) => {
    const symbol = market.symbols[cells[index] % market.symbols.length];
    const record = records.get(test.symbols.indexOf(symbol));
    return {
      symbol,
      probability,
      testDays: record?.calls ?? 0,
      testAcc: record?.accuracy ?? null,
      baselineAcc: record ? trivial.accuracyAt(record.upRate) : null,
      alwaysUpAcc: record?.upRate ?? null,
    };
  });
  const say = (symbols: string[], what: string) =>
    symbols.length && notes.add(`${count(symbols.length, 'stock')} ${what}: ${someOf(symbols)}.`);
  const predicted = new Set(stocks.map(({ symbol }) => symbol));
  say(
    market.symbols.filter((symbol) => !predicted.has(symbol)),
    `left out, for want of a price on ${date} or of ${warmUp} days of history`,
  );
  say(
    stocks.filter(({ testDays }) => !testDays).map(({ symbol }) => symbol),
    'on which the run was never tested',
  );
  const { target, horizon } = test;
  return { date, target, horizon, stocks: stocks.sort((a, b) => b.probability - a.probability), notes: [...notes] };
}
