// One experiment: Market → features → model → predictions. Both front ends call this.
import { joinCells } from '../common/arrays.ts';
import { InputError } from '../common/errors.ts';
import { selectBackend, type BackendChoice } from '../compute/backend.ts';
import { accuracy, confusionOf, matthews } from '../evaluation/classification.ts';
import { callsOf, emptyForecast, type Forecast } from '../evaluation/forecast.ts';
import { hashMarket } from '../market/hash.ts';
import type { Market } from '../market/market.ts';
import { splitDays } from '../market/split.ts';
import { MODELS } from '../models/registry.ts';
import { warmUpDays } from '../models/settings.ts';
import { Study, type Learned } from '../models/study.ts';
import { fitLearner, type Fitted, type FitOptions } from '../training/fit.ts';
import type { TrainingProgress } from '../training/train.ts';
import type { Run } from './record.ts';
import { essential, parseSettings, type Settings } from './settings.ts';

/** Features take about 200 bytes a cell, and a browser tab has about 4 GB. */
const MOST_CELLS = 12_000_000;
const MOST_STOCKS = 6000;

export type Progress = { stage: string } | ({ stage: 'train' } & TrainingProgress);

export interface RunOptions extends Omit<FitOptions, 'onProgress'> {
  backend?: BackendChoice;
  /** The run waits for a promise that this returns during training, which is how it is paused. */
  onProgress?(progress: Progress): unknown;
}

export async function runExperiment(market: Market, input: Partial<Settings>, options: RunOptions = {}): Promise<Run> {
  const started = performance.now();
  const settings = essential(parseSettings(input));
  const study = openStudy(market, settings);
  const { split } = study;
  for (const [part, from, to] of [
    ['training', split.train, split.validation],
    ['validation', split.validation, split.test],
    ['test', split.test, split.end],
  ] as const) {
    // The last test day's label is not asked for: whether there is one must not decide anything.
    if (study.samples(from, to).some((day) => day.some((cell) => part === 'test' || study.history.label(cell) >= 0)))
      continue;
    throw new InputError(
      `No stock can be predicted in the ${part} period: each needs ${warmUpDays(settings)} days of history, and ` +
        'prices on two days running. Move the test period, or load more prices.',
    );
  }
  study.onStage = (stage) => options.onProgress?.({ stage });
  const backend = await selectBackend(options.backend ?? 'auto');

  const model = MODELS[settings.model];
  const onProgress = (progress: TrainingProgress) => options.onProgress?.({ stage: 'train', ...progress });
  const fitted =
    'fit' in model ? await fitRule(study, model.fit) : await fitLearner(study, settings, { ...options, onProgress });
  const validation = confusionOf(callsOf(await forecastDays(study, fitted, split.validation, split.test)));
  const test = await forecastDays(study, fitted, split.test, split.end);

  const { name, simulated, dates, symbols } = market;
  return {
    settings,
    data: {
      name,
      simulated,
      hash: await hashMarket(market),
      stocks: symbols.length,
      from: dates[0],
      to: dates.at(-1)!,
    },
    backend,
    test,
    validation: { acc: accuracy(validation), mcc: matthews(validation) },
    training: fitted.training,
    learned: study.learned,
    meanSquaredDistance: study.meanSquaredDistance,
    notes: study.notes,
    seconds: { ...study.seconds, total: (performance.now() - started) / 1000 },
  };
}

export function openStudy(market: Market, settings: Settings, learned?: Learned): Study {
  checkSize(market);
  return new Study(market, settings, splitDays(market, settings, warmUpDays(settings)), learned);
}

export function checkSize(market: Market): void {
  const [days, stocks] = [market.dates.length, market.symbols.length];
  if (days * stocks > MOST_CELLS || stocks > MOST_STOCKS) {
    throw new InputError(
      `${stocks} stocks over ${days} days are more than a run takes: ${MOST_STOCKS} stocks, and ` +
        `${MOST_CELLS / 1e6} million stock-days. Keep fewer stocks (--stocks) or a shorter period (--from, --to).`,
    );
  }
}

async function fitRule(study: Study, fit: (study: Study) => Promise<(cell: number) => number>): Promise<Fitted> {
  const probability = await study.timed('train', () => fit(study));
  return { predict: async (days) => Float64Array.from(joinCells(days), probability) };
}

async function forecastDays(study: Study, { predict }: Fitted, from: number, to: number): Promise<Forecast> {
  const forecast = emptyForecast(study.history, from, to, warmUpDays(study.settings));
  const days = study.samples(from, to);
  const probabilities = await predict(days);
  const offset = (from - 1) * study.history.stocks;
  joinCells(days).forEach((cell, index) => (forecast.probabilities[cell - offset] = probabilities[index]));
  return forecast;
}
