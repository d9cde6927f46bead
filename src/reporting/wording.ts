// Sentences that the page, the terminal and reports share.
import { count } from '../common/words.ts';
import type { Trading } from '../evaluation/backtest.ts';
import { ruleOf } from '../evaluation/rules.ts';
import { regimeOf, REGIMES } from '../market/split.ts';
import { modelOf, readsSetting } from '../models/catalogue.ts';
import type { Progress } from '../experiment/run.ts';
import { DEFAULT_SETTINGS, essential, type Settings } from '../experiment/settings.ts';
import { targetOf, titleUnlessDefault, type TargetChoice } from '../targets/target.ts';

export const NO_BACKTEST = 'This target has no backtest: it says how far a stock will move, but not which way.';

/** Follows a sentence that asks for more days. */
export function overlapNote(overlap: number): string {
  return overlap > 1 ? ' Outcomes on nearby days are much alike, so they count as fewer.' : '';
}

export function describeTrading(trading: Trading, horizon = 1): string {
  const { gate, costBps, bothSides, longOnly, delay } = trading;
  const { describe, charges } = ruleOf(trading);
  return [
    describe(gate),
    charges === 'nothing' ? 'no cost' : `${costBps} bps on each ${bothSides ? 'buy and sale' : 'sale'}`,
    longOnly ? 'long-only' : 'long and short',
    ...(horizon > 1 ? [`in ${horizon} tranches, each held for ${horizon} days`] : []),
    ...(delay ? ['one day late'] : []),
  ].join('; ');
}

/** One sentence on how a target is traded. */
export function backtestSentence(trading: Trading, choice: TargetChoice): string {
  return targetOf(choice).traded ? `Backtest: ${describeTrading(trading, choice.horizon)}.` : NO_BACKTEST;
}

export function provenance({ simulated }: { simulated: boolean }): string {
  return simulated ? 'simulated prices' : 'from real prices';
}

export const STAGE_LABELS: Record<string, string> = {
  codebook: 'Fitting the codebook',
  tokens: 'Assigning tokens',
  embeddings: 'Embedding the stocks',
  context: 'Mixing the global context',
  train: 'Training',
};

export function stageLabel(stage: string): string {
  return STAGE_LABELS[stage] ?? `Computing ${stage}`;
}

export function provenanceOfAll(markets: { simulated: boolean }[]): string {
  return new Set(markets.map(provenance)).size > 1 ? 'real and simulated prices' : provenance(markets[0]);
}

const PHRASES: Record<string, ((value: number) => string) | undefined> = {
  refitMonths: (months) => `refitted every ${count(months, 'month')}`,
  trainMonths: (months) => `${months}-month window`,
  ensemble: (members) => `ensemble of ${members}`,
  epochs: (epochs) => count(epochs, 'epoch'),
  batchDays: (days) => `${days}-day batches`,
  learningRate: (rate) => `rate ${rate}`,
};

/** The model, and whatever sets the run apart from the default one, in a few words. */
export function describeSettings(given: Settings): string {
  const { model, target, horizon, recipe, size, seed, testFrom, testTo, validationMonths, ...others } =
    essential(given);
  const { label, seeded } = modelOf(model);
  const regime = regimeOf({ testFrom, testTo, validationMonths });
  const changed = Object.entries(others).filter(([name, value]) => value !== DEFAULT_SETTINGS[name as keyof Settings]);
  return [
    label,
    ...titleUnlessDefault({ target, horizon }),
    regime ? REGIMES[regime].label : `${testFrom} to ${testTo}`,
    ...(readsSetting(model, 'recipe') ? [`${recipe} recipe`] : []),
    ...(readsSetting(model, 'size') ? [`${size} size`] : []),
    ...changed.map(([name, value]) => PHRASES[name]?.(value as number) ?? `${name} ${value}`),
    ...(seeded ? [`seed ${seed}`] : []),
  ].join(', ');
}

export function fractionDone(progress: Progress): number {
  const ofFit = 'losses' in progress ? progress.losses.length / (progress.stepsPerEpoch * progress.epochs) : 0;
  return (progress.fit - 1 + ofFit) / progress.fits;
}

export const SEEDS_IN_TABLE =
  'Each figure is the mean over seeds, ± their standard deviation. Runs share a row only if they differ in nothing but ' +
  'the seed. In brackets is a 95% interval for that mean, from redrawing blocks of days.';

export const SEEDS_IN_TESTS =
  "Seeds are averaged day by day before any test, so more seeds add no days: a day's errors are the mean over seeds, " +
  'and its return is that of capital split evenly among them. The deflated Sharpe ratio counts each row of the ' +
  'scenario that has a Sharpe ratio as one trial; runs that were deleted or made elsewhere are not counted.';
