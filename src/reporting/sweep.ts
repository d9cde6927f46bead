// A sweep's finding, for the page and the report.
import { groupBy } from '../common/arrays.ts';
import { SWEEP_NAMES } from '../analysis/sweep.ts';
import { summariseSweep, type SweepMetric, type SweepSummary } from '../analysis/sweep-summary.ts';
import { fixed, NONE, percent } from '../common/format.ts';
import { identityOf } from '../experiment/key.ts';
import type { Run } from '../experiment/record.ts';
import { DEFAULT_SETTINGS } from '../experiment/settings.ts';
import { AT_POWER, describeEdge } from './power.ts';
import type { TableData } from './table.ts';
import { describeSettings } from './wording.ts';

export function sweepSentence(
  { overall, trivial, luck, neededDays }: SweepSummary,
  name: string,
  metric: SweepMetric,
): string {
  if (!luck || !trivial) {
    return (
      `No value of ${name} is named, since luck cannot be measured: that takes at least ${neededDays} validation days, ` +
      'and runs that kept their results day by day, which those of release 0.1.0 did not.'
    );
  }
  const { best, aboveTrivial, detectable, days } = luck;
  const baseline = `${trivial.name} (${fixed(trivial.score, 4)})`;
  if (best !== undefined) {
    const score = `a validation ${metric.toUpperCase()} of ${fixed(overall.find(({ value }) => value === best)!.mean, 4)}`;
    return `${name} = ${best} stands out. With ${score}, it beats every other value, and ${baseline}, by more than luck would explain.`;
  }
  const finding = !aboveTrivial.length
    ? `None beats ${baseline} by more than luck would explain.`
    : `The model beats ${baseline} at ${name} = ${aboveTrivial.join(', ')}, but no value is shown to beat all the others.`;
  const power = `The smallest lead over that answer that ${days} validation days would detect is ${describeEdge(metric, detectable)}, ${AT_POWER}.`;
  return `No value of ${name} stands out. ${finding} ${power}`;
}

/** Each sweep, with any other run that differs from its own only in the seed and the setting that it varies. */
export function findSweeps(sweeps: Run[], runs: Run[]) {
  const varying = (name: (typeof SWEEP_NAMES)[number], among: Run[]) => {
    const shared = ({ settings }: Run) => ({ ...settings, [name]: DEFAULT_SETTINGS[name], seed: 0 });
    const distinct = [...groupBy(among, (run) => identityOf(run.data, run.settings, run.method)).values()].map(
      ([run]) => run,
    );
    return [...groupBy(distinct, (run) => identityOf(run.data, shared(run), run.method)).values()]
      .filter((group) => group.some((run) => sweeps.includes(run)))
      .map((group) => {
        const trials = group.map((run) => ({ market: '', value: run.settings[name]!, run }));
        const title = `${group[0].data.name}: ${describeSettings(shared(group[0])).replace(', seed 0', '')}`;
        return { title, name, group, summary: summariseSweep(trials, 'acc') };
      });
  };
  const found = SWEEP_NAMES.flatMap((name) =>
    varying(
      name,
      [...sweeps, ...runs].filter(({ settings }) => settings[name] !== undefined),
    ),
  ).filter(({ summary }) => summary.overall.length > 1);
  const alone = sweeps.filter((run) => !found.some(({ group }) => group.includes(run)));
  return [...found, ...varying('k', alone)];
}

/** For a sweep of accuracy on one market. */
export function sweepTable({ curves: [{ points }], trivial, luck }: SweepSummary, name: string): TableData {
  const digits = (heading: string, count: number) => ({
    name: heading,
    format: (value: number | null) => fixed(value, count),
  });
  return {
    columns: [
      { name, format: String },
      ...['Validation ACC', 'Validation MCC', 'Trivial ACC', 'Luck, ±'].map((heading) => digits(heading, 4)),
      digits('Seeds', 0),
      { name: 'Quantisation error', format: (value) => value?.toPrecision(3) ?? NONE },
      digits('Tokens in use', 0),
      { name: "Last day's return kept", format: percent },
    ],
    rows: points.map(({ value, mean, runs, meanSquaredDistance, tokenSummary }, index) => [
      value,
      mean,
      runs.reduce((total, run) => total + run.validation.mcc, 0) / runs.length,
      trivial?.score ?? null,
      luck?.margins[index] ?? null,
      runs.length,
      meanSquaredDistance ?? null,
      tokenSummary?.used ?? null,
      tokenSummary?.kept.at(-1) ?? null,
    ]),
  };
}
