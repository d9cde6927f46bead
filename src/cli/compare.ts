import { Option, type Command } from 'commander';
import * as v from 'valibot';
import { range } from '../common/arrays.ts';
import { fixed, whole } from '../common/format.ts';
import type { BackendChoice } from '../compute/backend.ts';
import { bookedSplits } from '../evaluation/activity.ts';
import { backtest } from '../evaluation/backtest.ts';
import { intervalsOf, type Row, spreadOf } from '../analysis/compare/rows.ts';
import { craftAgainstStrongest, testPairs, type PairResult } from '../analysis/compare/pairs.ts';
import { detailScenario, summarisePair } from '../analysis/compare/summary.ts';
import { compareRuns, type ComparedRun, type Scenario } from '../analysis/compare/table.ts';
import { parseOrExplain, parseSettings, type Settings } from '../experiment/settings.ts';
import { standingsTable, testsTable } from '../reporting/comparison-tables.ts';
import { pairSentence } from '../reporting/pair-sentence.ts';
import { splitsNote } from '../reporting/scores.ts';
import { tableToText } from '../reporting/table.ts';
import { verdictOf } from '../reporting/verdict.ts';
import { backtestSentence, provenance, SEEDS_IN_TABLE, SEEDS_IN_TESTS } from '../reporting/wording.ts';
import { modelOf, MODEL_NAMES, readsBars, answersTarget } from '../models/catalogue.ts';
import { wholeNumber } from '../common/schemas.ts';
import { headlineScores } from '../evaluation/metrics.ts';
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
      new Option(
        '--models <names>',
        'separated by commas (default: CRAFT and those of its 17 competitors that answer the target)',
      ).conflicts('model'),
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
  const market = await loadMarket(paths, { ...flags, ...(plan.some(readsBars) && { bars: true }) });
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

  const [scenario] = compareRuns(runs, [], () => trading);
  const [pair] = testPairs(craftAgainstStrongest([scenario]));
  for (const { label, notes } of scenario.rows) for (const note of notes) console.error(`note: ${label}: ${note}`);
  if (flags.json) return console.log(JSON.stringify(plain(scenario, pair)));
  printScenario(scenario);
  if (pair) printPair(pair);
}

function planFrom(flags: Flags): Settings[] {
  const base = settingsFrom(flags);
  const { seeds } = parseOrExplain(v.object({ seeds: v.optional(wholeNumber(1, 100), 1) }), flags);
  const names =
    (flags.models ?? flags.model)?.split(',').map((name) => name.trim()) ??
    FIELD.filter((name) => answersTarget(name, base.target));
  return [...new Set(names)].flatMap((name) => {
    const { model } = parseSettings({ ...base, model: name });
    const count = modelOf(model).seeded ? seeds : 1;
    return range(base.seed, base.seed + count).map((seed) => parseSettings({ ...base, model, seed }));
  });
}

/** Without the forecasts and the days. */
function plain({ rows, ...scenario }: Scenario, pair?: PairResult) {
  const plainRow = (row: Row) => {
    const seeds = row.seeds.map((seed) => ({
      ...seed,
      ...(row.key === 'market' ? { auc: null, meanRankIc: null, baselineAcc: null } : headlineScores(seed.forecast)),
      forecast: undefined,
      days: undefined,
    }));
    const [auc, meanRankIc, baselineAcc] = (['auc', 'meanRankIc', 'baselineAcc'] as const).map(
      (name) => spreadOf(seeds.map((seed) => seed[name])).mean,
    );
    return { ...row, auc, meanRankIc, baselineAcc, seeds, intervals: intervalsOf(row) };
  };
  const tested = pair
    ? { ...pair, scenario: undefined, a: pair.a.key, b: pair.b.key, sentence: pairSentence(summarisePair(pair)) }
    : null;
  return {
    ...scenario,
    baselineAcc: scenario.trivial.acc,
    rows: rows.map(plainRow),
    pair: tested,
    suspectedSplits: splitsIn({ ...scenario, rows }),
  };
}

function printScenario(scenario: Scenario): void {
  const { label, data, trading, rows } = detailScenario(scenario);
  printTable([[`${label} (${provenance(data)})`]]);
  console.log(`${backtestSentence(trading, scenario)}\n${SEEDS_IN_TABLE}\n`);
  printTable(tableToText(standingsTable(rows.map((row) => ({ ...row, notes: [] })))));
  const models = scenario.rows.flatMap(({ role, seeds }, index) =>
    role === 'reference' ? [] : [[`${rows[index].name}:`, verdictOf(...seeds.map((seed) => seed.forecast))]],
  );
  printTable([[''], ...models]);
  const splits = splitsNote({ suspectedSplits: splitsIn(scenario) });
  if (splits) console.log(splits);
}

function printPair(result: PairResult): void {
  const pair = summarisePair(result);
  console.log(`\n${pair.a} against ${pair.b}, the most accurate competitor, on ${whole(pair.stockDays)} stock-days:\n`);
  printTable(tableToText(testsTable(pair)));
  const deflated = pair.traded ? `Deflated Sharpe ratio: ${fixed(pair.deflatedSharpe?.dsr, 3)}.\n` : '';
  console.log(`\n${deflated}${pairSentence(pair)}\n${SEEDS_IN_TESTS}`);
}

/** Each suspected split that any row booked, once. */
function splitsIn({ rows, trading }: Scenario) {
  const forecasts = rows.flatMap(({ seeds }) => seeds.map((seed) => seed.forecast));
  const all = forecasts.flatMap((forecast) => bookedSplits(forecast, backtest(forecast, trading)));
  const heldLast = all.sort((a, b) => Number(a.held) - Number(b.held));
  return [...new Map(heldLast.map((split) => [`${split.date} ${split.symbol}`, split])).values()];
}
