// How well a score ranks the stocks, in words and as a table.
import { fixed, NONE, percent } from '../common/format.ts';
import { blocksIn, criticalValue, errorsToDetect } from '../evaluation/power.ts';
import type { RankIc, SignalDiagnostics } from '../evaluation/signal.ts';
import { LEVEL } from '../evaluation/significance.ts';
import { AT_POWER } from './power.ts';
import type { TableData } from './table.ts';

export function signalSentence({ ic, horizon }: { ic: RankIc; horizon: number }): string {
  const { mean, error, t, days } = ic;
  if (mean === null) return 'There is no rank IC, since the scores never differ between the stocks of a day.';
  const finding = `The mean rank IC is ${fixed(mean, 3)}`;
  if (error === null || t === null) return `${finding}, but these days cannot give it a t-statistic.`;
  const blocks = blocksIn(days, 2 * horizon);
  if (Math.abs(t) > criticalValue(LEVEL / 2, blocks))
    return `${finding} (t = ${fixed(t, 1)}): further from 0 than luck would explain.`;
  const smallest = fixed(error * errorsToDetect(LEVEL / 2, blocks), 3);
  return `${finding} (t = ${fixed(t, 1)}), which could be luck. The smallest that ${days} days would detect is ${smallest}, ${AT_POWER}.`;
}

export function signalTable({ ic, spread, beta, horizon }: SignalDiagnostics): TableData {
  return {
    columns: [{ name: 'Figure' }, { name: 'Value', format: String }, { name: 't', format: (t) => fixed(t, 1) }],
    rows: [
      ['Mean rank IC', fixed(ic.mean, 3), ic.t],
      [
        `Top fifth less bottom fifth, ${horizon > 1 ? `over ${horizon} days` : 'a day'}`,
        percent(spread.mean, 3),
        spread.t,
      ],
      ['Its beta', fixed(beta, 2), NONE],
    ],
  };
}
