import { Option, type Command } from 'commander';
import * as v from 'valibot';
import { range } from '../common/arrays.ts';
import { fixed, whole } from '../common/format.ts';
import type { BackendChoice } from '../compute/backend.ts';
import { FIGURES, type Figure } from '../evaluation/daily.ts';
import { FIGURE_LABELS, intervalsOf, show, type Row } from '../analysis/compare/rows.ts';
import {
  craftAgainstStrongest,
  SEEDS_IN_TESTS,
  TEST_LABELS,
  TEST_NAMES,
  testPairs,
} from '../analysis/compare/pairs.ts';
import type { PairResult } from '../analysis/compare/pairs.ts';
import { compareRuns, type ComparedRun, type Scenario } from '../analysis/compare/table.ts';
import { parseOrExplain, parseSettings, type Settings } from '../experiment/settings.ts';
import { describeTrading, provenance } from '../reporting/wording.ts';
import { modelOf, MODEL_NAMES } from '../models/catalogue.ts';
import { wholeNumber } from '../common/schemas.ts';
import { loadMarket, withReadOptions, type ReadFlags } from './files.ts';
import { backendOption, jsonOption, numeric, tradingFrom, withTradingOptions, type TradingFlags } from './options.ts';
import { printTable } from './output.ts';
import { ProgressLine } from './progress.ts';
import { settingsFrom, withSettingsOptions, type SettingsFlags } from './settings.ts';
import { threadsFrom, threadsOption } from './thread-count.ts';
import { withThreads } from './threads.ts';

interface Flags extends ReadFlags, TradingFlags, SettingsFlags {
  models?: string;
  seeds?: number;
  backend: BackendChoice;
  threads?: number;
  json?: boolean;
}

const FIELD = MODEL_NAMES.filter((name) => ['method', 'competitor'].includes(modelOf(name).role));

export function addCompareCommand(program: Command): void {
  const command = program
    .command('compare')
    .description('run several models and seeds on one market, and test CRAFT against the strongest')
    .argument('<files...>', 'price files, folders or archives')
    .addOption(
      new Option('--models <names>', 'separated by commas (default: CRAFT and its 17 competitors)').conflicts('model'),
    )
    .addOption(numeric('--seeds <n>', 'how many, counting up from --seed', 1))
    .addOption(backendOption())
    .addOption(threadsOption())
    .addOption(jsonOption());
  withReadOptions(withTradingOptions(withSettingsOptions(command))).action(compare);
}

async function compare(paths: string[], flags: Flags): Promise<void> {
  const [plan, threads] = [planFrom(flags), threadsFrom(flags)];
  const entries = plan.map(({ model }) => modelOf(model));
  const market = await loadMarket(paths, { ...flags, ...(entries.some(({ bars }) => bars) && { bars: true }) });
  const trading = tradingFrom(flags, market);
  const { runExperiment } = await import('../experiment/run.ts');

  const runs: ComparedRun[] = [];
  await withThreads(entries.some(({ threaded }) => threaded) ? threads : 1, async (helpers) => {
    for (const [index, settings] of plan.entries()) {
      const progress = new ProgressLine(`${index + 1}/${plan.length} ${entries[index].label}: `);
      const options = { backend: flags.backend, helpers, onProgress: progress.show };
      runs.push(await runExperiment(market, settings, options).finally(() => progress.clear()));
    }
  });

  const [setting] = compareRuns(runs, [], () => trading);
  const [pair] = testPairs(craftAgainstStrongest([setting]));
  for (const { label, notes } of setting.rows) for (const note of notes) console.error(`note: ${label}: ${note}`);
  if (flags.json) return console.log(JSON.stringify(plain(setting, pair)));
  printScenario(setting);
  if (pair) printPair(pair);
}

function planFrom(flags: Flags): Settings[] {
  const base = settingsFrom(flags);
  const { seeds } = parseOrExplain(v.object({ seeds: v.optional(wholeNumber(1, 100), 1) }), flags);
  const names = (flags.models ?? flags.model)?.split(',').map((name) => name.trim()) ?? FIELD;
  return [...new Set(names)].flatMap((name) => {
    const { model } = parseSettings({ model: name });
    const count = modelOf(model).seeded ? seeds : 1;
    return range(base.seed, base.seed + count).map((seed) => parseSettings({ ...base, model, seed }));
  });
}

/** Without the forecasts and the days. */
function plain({ rows, ...setting }: Scenario, pair?: PairResult) {
  const plainRow = (row: Row) => ({
    ...row,
    seeds: row.seeds.map((seed) => ({ ...seed, forecast: undefined, days: undefined })),
    intervals: intervalsOf(row),
  });
  const tested = pair ? { ...pair, setting: undefined, a: pair.a.key, b: pair.b.key } : null;
  return { ...setting, rows: rows.map(plainRow), pair: tested };
}

function printScenario({ label, data, trading, rows }: Scenario): void {
  const cell = ({ figures }: Row, figure: Figure) => {
    const { mean, deviation } = figures[figure];
    return mean === null ? '—' : show(figure, mean) + (deviation === null ? '' : ` ± ${show(figure, deviation)}`);
  };
  const interval = (row: Row) => intervalsOf(row).acc?.map((end) => show('acc', end));
  printTable([[`${label} (${provenance(data)})`]]);
  console.log(`Backtest: ${describeTrading(trading)}. ± is the standard deviation over seeds.\n`);
  printTable([
    ['', ...FIGURES.map((figure) => FIGURE_LABELS[figure]), 'ACC, 95% interval', 'Seeds', ''],
    ...rows.map((row) => [
      row.label,
      ...FIGURES.map((figure) => cell(row, figure)),
      interval(row)?.join(' to ') ?? '—',
      row.seeds[0].seed === null ? '' : String(row.seeds.length),
      row.variant,
    ]),
  ]);
}

function printPair({ a, b, stockDays, tests, deflatedSharpe, sentence }: PairResult): void {
  console.log(`\n${a.label} against ${b.label}, the most accurate competitor, on ${whole(stockDays)} stock-days:\n`);
  printTable([
    ['', 'Statistic', 'p'],
    ...TEST_NAMES.map((name) => [TEST_LABELS[name], fixed(tests[name]?.statistic, 2), fixed(tests[name]?.p, 4)]),
  ]);
  console.log(`\nDeflated Sharpe ratio: ${fixed(deflatedSharpe?.dsr, 3)}.\n${sentence}\n${SEEDS_IN_TESTS}`);
}
