import { paperTrading } from '../../evaluation/backtest.ts';
import { measure, type Metrics } from '../../evaluation/metrics.ts';
import type { Run } from '../../experiment/record.ts';

const known = new WeakMap<Run, Metrics>();

/** A run's scores under the paper's trading rule. */
export function paperScores(run: Run): Metrics {
  if (!known.has(run)) known.set(run, measure(run.test, paperTrading(run.data)));
  return known.get(run)!;
}
