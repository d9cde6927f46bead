// From format 1 of the bundle, the browser's stores and the checkpoint to format 2.
import { sum } from '../common/arrays.ts';
import type { Forecast } from '../evaluation/forecast.ts';
import { labelsFrom } from '../targets/target.ts';
import type { Run } from './record.ts';
import type { RunCheckpoint } from './run.ts';

/** Format 1 had no labels, since its one target followed from the returns. */
export function upgradeForecast(forecast: Forecast): Forecast {
  const outcomes = forecast.returns.map((change, i) => (forecast.tradable[i] ? change : NaN));
  return { ...forecast, target: 'up', horizon: 1, outcomes, labels: labelsFrom(outcomes) };
}

export function upgradeRun(run: Run): Run {
  return { ...run, method: 1, test: upgradeForecast(run.test) };
}

export function upgradeCheckpoint(checkpoint: RunCheckpoint): RunCheckpoint {
  const parts = checkpoint.parts.map((part) => ({
    ...part,
    validation: upgradeForecast(part.validation),
    test: upgradeForecast(part.test),
  }));
  const seconds =
    sum(parts.flatMap((part) => Object.values(part.seconds))) + (checkpoint.current?.checkpoint.seconds ?? 0);
  return { ...checkpoint, parts, seconds };
}
