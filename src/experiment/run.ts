// One experiment: Market → features → model → predictions. Both front ends call this.
import { chunks, joinCells, sum } from '../common/arrays.ts';
import { InputError } from '../common/errors.ts';
import { accuracy, matthews } from '../evaluation/classification.ts';
import { countsByDay, pooled, sizeOf } from '../evaluation/daily.ts';
import { emptyForecast, type Forecast } from '../evaluation/forecast.ts';
import { segmentCells } from '../features/segments.ts';
import { summariseTokens } from '../features/token-summary.ts';
import { cleanMarket } from '../market/clean/index.ts';
import type { Market } from '../market/market.ts';
import { splitDays } from '../market/split.ts';
import { readsBars } from '../models/catalogue.ts';
import { tokensOf } from '../models/craft/stages.ts';
import { warmUpDays } from '../models/settings.ts';
import { Study, type Learned } from '../models/study.ts';
import { predictionDay } from '../targets/target.ts';
import { fitModel, type FitOptions } from '../training/fit.ts';
import type { Checkpoint, TrainingProgress } from '../training/train.ts';
import { withBackend, type BackendOptions } from './choose-backend.ts';
import { identifyPrices } from './key.ts';
import { METHOD } from './method.ts';
import { averageForecasts, planParts } from './parts.ts';
import type { Fit, Run } from './record.ts';
import { essential, parseSettings, type Settings } from './settings.ts';

/** Features take about 200 bytes a cell, and a browser tab has about 4 GB. */
const MOST_CELLS = 12_000_000;
const MOST_STOCKS = 6000;

/** `fit` counts from 1. The time left covers all the fits. */
export type Progress = { fit: number; fits: number } & ({ stage: string } | ({ stage: 'train' } & TrainingProgress));

/** What one fit adds to its run. */
interface Part extends Pick<
  Run,
  'training' | 'meanSquaredDistance' | 'tokenSummary' | 'explanation' | 'notes' | 'seconds'
> {
  fit: Fit;
  validation: Forecast;
  test: Forecast;
}

/** How far a run had got. From it, a run ends with the predictions of an unbroken one on the same backend. */
export interface RunCheckpoint {
  parts: Part[];
  /** Spent on the run so far. */
  seconds: number;
  current?: { checkpoint: Checkpoint; learned: Learned };
}

export interface RunOptions extends BackendOptions, Pick<FitOptions, 'learner'> {
  resume?: RunCheckpoint;
  /** The run waits for a promise that this returns during training, which is how it is paused. */
  onProgress?(progress: Progress): unknown;
  /** After each epoch. */
  onCheckpoint?(checkpoint: RunCheckpoint): unknown;
}

export async function runExperiment(given: Market, input: Partial<Settings>, options: RunOptions = {}): Promise<Run> {
  const started = performance.now();
  const elapsed = () => (options.resume?.seconds ?? 0) + (performance.now() - started) / 1000;
  const market = cleanMarket(given);
  const settings = essential(parseSettings(input));
  const { history, target, split } = openStudy(market, settings);
  const plan = planParts(market.dates, settings).flat();
  for (const part of plan) checkSamples(openStudy(market, part), part.testFrom > plan[0].testFrom);

  let { parts, current } = options.resume ?? { parts: [] };
  async function fitRemaining(): Promise<void> {
    for (const fitSettings of plan.slice(parts.length)) {
      const place = { fit: parts.length + 1, fits: plan.length };
      const study = openStudy(market, fitSettings, { ...current?.learned });
      study.onStage = (stage) => options.onProgress?.({ ...place, stage });
      const part = await runPart(study, {
        ...options,
        resume: current?.checkpoint,
        onCheckpoint: (checkpoint) => {
          current = { checkpoint, learned: study.learned };
          return options.onCheckpoint?.({ parts, seconds: elapsed(), current });
        },
        onProgress: ({ secondsLeft, ...progress }) => {
          const laterFits = (place.fits - place.fit) * (progress.seconds + secondsLeft);
          return options.onProgress?.({ ...place, ...progress, stage: 'train', secondsLeft: secondsLeft + laterFits });
        },
      });
      [parts, current] = [[...parts, part], undefined];
    }
  }
  const backend = await withBackend(() => openStudy(market, plan[0]), options, fitRemaining);

  const steps = chunks(parts, settings.ensemble);
  const test = emptyForecast(history, target, split.test, split.end, warmUpDays(settings));
  for (const members of steps) {
    const { dates, probabilities } = averageForecasts(members.map((part) => part.test));
    test.probabilities.set(probabilities, test.dates.indexOf(dates[0]) * history.stocks);
  }
  // Later steps validate on days of the test period, so only the first may inform a choice.
  const validationDays = countsByDay(averageForecasts(steps[0].map((part) => part.validation))).filter(sizeOf);
  const validation = pooled(validationDays);
  const stages = [...new Set(parts.flatMap((part) => Object.keys(part.seconds)))];
  const seconds = stages.map((stage) => [stage, sum(parts.map((part) => part.seconds[stage] ?? 0))]);
  const { name, simulated, dates, symbols } = market;
  const prices = await identifyPrices(market, readsBars(settings));
  return {
    method: METHOD,
    settings,
    data: { name, simulated, ...prices, stocks: symbols.length, from: dates[0], to: dates.at(-1)! },
    backend,
    test,
    validation: { acc: accuracy(validation), mcc: matthews(validation) },
    validationDays,
    training: parts[0].training,
    fits: parts.map((part) => part.fit),
    meanSquaredDistance: parts[0].meanSquaredDistance,
    tokenSummary: parts[0].tokenSummary,
    explanation: parts[0].explanation,
    notes: [...new Set([...(market.cleaned?.notes ?? []), ...parts.flatMap((part) => part.notes)])],
    seconds: { ...Object.fromEntries(seconds), total: elapsed() },
  };
}

export function openStudy(market: Market, settings: Settings, learned?: Learned): Study<Settings> {
  checkSize(market);
  return new Study(market, settings, splitDays(market, settings, warmUpDays(settings)), learned);
}

export function checkSize(market: Market): void {
  const [days, stocks] = [market.dates.length, market.symbols.length];
  if (days * stocks > MOST_CELLS || stocks > MOST_STOCKS) {
    throw new InputError(
      `${stocks} stocks over ${days} days are more than a run takes: ${MOST_STOCKS} stocks, and ` +
        `${MOST_CELLS / 1e6} million stock-days. Keep fewer stocks or a shorter period.`,
      'over-limit',
      ['stocks', 'from', 'to'],
    );
  }
}

/** The last steps of a walk forward may come too late for any outcome to be known. */
function checkSamples(study: Study, isLaterStep: boolean): void {
  const { split, labels, settings, target } = study;
  const labelled = (days: Int32Array[]) => days.some((day) => day.some((cell) => labels[cell] >= 0));
  const usable = {
    training: labelled(study.samples(split.train, split.validation)),
    validation: labelled(study.samples(split.validation, split.test)),
    test:
      (isLaterStep && split.test + target.horizon > study.history.days) ||
      labelled(study.predicted(split.test, split.end)),
  };
  const [empty] = Object.entries(usable).find(([, found]) => !found) ?? [];
  if (!empty) return;
  throw new InputError(
    `No stock can be predicted in the ${empty} period: each needs ${warmUpDays(settings)} days of history, and ` +
      `prices ${target.horizon > 1 ? `${target.horizon} days apart` : 'on two days running'}, in which a close that keeps ` +
      'repeating does not count. Move the test period, or load more prices.',
  );
}

async function runPart(study: Study<Settings>, options: FitOptions): Promise<Part> {
  const fitted = await fitModel(study, options);
  const { split, learned, meanSquaredDistance, explanation, notes, seconds } = study;
  return {
    fit: { testFrom: study.settings.testFrom, learned, weights: fitted.weights },
    validation: await forecastDays(
      study,
      (days) => fitted.validation ?? fitted.predict(days),
      split.validation,
      split.test,
      study.samples(split.validation, split.test),
    ),
    tokenSummary: meanSquaredDistance === null ? undefined : await tokenSummaryOf(study),
    test: await forecastDays(study, fitted.predict, split.test, split.end, study.predicted(split.test, split.end)),
    ...{ training: fitted.training, meanSquaredDistance, explanation, notes, seconds },
  };
}

async function tokenSummaryOf(study: Study<Settings>) {
  const { history, settings, split } = study;
  const cells = segmentCells(history, settings.w, split.first, split.validation);
  return summariseTokens(history, (await tokensOf(study)).ids, cells, settings.k, settings.w);
}

async function forecastDays(
  study: Study,
  predict: (days: Int32Array[]) => Float64Array | Promise<Float64Array>,
  from: number,
  to: number,
  days: Int32Array[],
): Promise<Forecast> {
  const forecast = emptyForecast(study.history, study.target, from, to, warmUpDays(study.settings));
  const probabilities = await predict(days);
  const offset = predictionDay(from) * study.history.stocks;
  joinCells(days).forEach((cell, index) => (forecast.probabilities[cell - offset] = probabilities[index]));
  return forecast;
}
