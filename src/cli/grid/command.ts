import { InvalidArgumentError, Option, type Command } from 'commander';
import { isInputError, messageOf } from '../../common/errors.ts';
import { fixed } from '../../common/format.ts';
import type { BackendChoice } from '../../compute/backend.ts';
import { measure, headlineScores } from '../../evaluation/metrics.ts';
import type { Run } from '../../experiment/record.ts';
import { SCORE_COLUMNS, scoreCells, TRIVIAL_HEADING } from '../../reporting/scores.ts';
import { tableToText } from '../../reporting/table.ts';
import { explainError } from '../advice.ts';
import { backendOption, jsonOption, tradingFrom } from '../options.ts';
import { printTable } from '../output.ts';
import { CORES, threadsFrom, threadsOption } from '../thread-count.ts';
import { planJobs, type Job, type Shard } from './plan.ts';
import { runJobs } from './queue.ts';
import { Results } from './results.ts';

interface Flags {
  out: string;
  data?: string;
  shard?: Shard;
  list?: boolean;
  backend: BackendChoice;
  threads?: number;
  json?: boolean;
}

const STATUSES = ['done', 'skipped', 'failed', 'waiting'] as const;

interface Outcome {
  validation?: Run['validation'];
  scores?: ReturnType<typeof scoresOf>['scores'];
  status: (typeof STATUSES)[number];
  error?: unknown;
}

export function addGridCommand(program: Command): void {
  program
    .command('grid')
    .description("run an experiment file's runs into a folder of bundles, skipping those that are finished")
    .argument('<file>', 'an experiment file, exported by the notebook or written by hand')
    .requiredOption('--out <folder>', 'for the results; the notebook opens it')
    .option('--data <folder>', 'where the prices are (default: beside the experiment file)')
    .addOption(new Option('--shard <i/n>', 'do only the ith of n shards, from 1/n to n/n').argParser(parseShard))
    .option('--list', 'show what is finished and what is waiting, and run nothing')
    .addOption(backendOption())
    .addOption(threadsOption(CORES))
    .addOption(jsonOption())
    .action(grid);
}

function parseShard(text: string): Shard {
  const [number, of] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [0, 0];
  if (number < 1 || number > of) throw new InvalidArgumentError('It must be like 2/8, counting from 1/8 to 8/8.');
  return { number, of };
}

async function grid(file: string, flags: Flags, command: Command): Promise<void> {
  const threads = threadsFrom(flags, CORES);
  const jobs = await planJobs(file, flags.shard ?? { number: 1, of: 1 }, flags.data);
  const results = new Results(flags.out);
  if (!flags.list) results.create();

  const outcomes = new Map<Job, Outcome>(jobs.map((job) => [job, { status: 'waiting' }]));
  const onFailure = (job: Job, error: unknown) => outcomes.set(job, { ...outcomes.get(job), status: 'failed', error });
  for (const job of jobs) {
    try {
      const found = await results.find(job);
      if (!found) continue;
      outcomes.set(job, { status: 'skipped', ...scoresOf(job, found.run) });
      if (!flags.list && found.purpose === 'sweep' && job.purpose === 'run') await results.save(job, found.run);
    } catch (error) {
      onFailure(job, error);
    }
  }

  const waiting = jobs.filter((job) => outcomes.get(job)!.status === 'waiting');
  if (waiting.length && !flags.list) {
    console.error(`${waiting.length} of ${jobs.length} runs are left to do.`);
    const onRun = (job: Job, run: Run) => outcomes.set(job, { status: 'done', ...scoresOf(job, run) });
    await runJobs(waiting, results, { backend: flags.backend, threads, onRun, onFailure });
  }

  report(outcomes, results, flags);
  const failures = [...outcomes].filter(([, { status }]) => status === 'failed');
  for (const [{ label }, { error }] of failures) console.error(`error: ${label}: ${explainError(error, command)}`);
  if (failures.length) process.exitCode = failures.every(([, { error }]) => isInputError(error)) ? 2 : 1;
}

/** A sweep never shows a test score, because choosing by one would spoil the test. */
function scoresOf({ purpose, market }: Job, { validation, test }: Run) {
  const scores = purpose === 'sweep' ? undefined : measure(test, tradingFrom({}, market));
  if (!scores) return { validation };
  const { acc, mcc, asr, rmdd, totalReturn, daysTraded, alwaysUpAcc } = scores;
  return { validation, scores: { acc, mcc, asr, rmdd, totalReturn, daysTraded, alwaysUpAcc, ...headlineScores(test) } };
}

function report(outcomes: Map<Job, Outcome>, results: Results, { json }: Flags): void {
  const runs = [...outcomes].map(([job, { error, scores, ...outcome }]) => {
    const { key, label, purpose, settings, market, hash } = job;
    const problem = error === undefined ? undefined : messageOf(error);
    return {
      key,
      file: results.pathOf(job),
      label,
      market: market.name,
      hash,
      purpose,
      settings,
      ...outcome,
      ...scores,
      problem,
    };
  });
  const counts = STATUSES.map((status) => [status, runs.filter((run) => run.status === status).length] as const);
  if (json) return console.log(JSON.stringify({ ...Object.fromEntries(counts), runs }));
  const named = (...names: string[]) => names.map((name) => ({ name }));
  const columns = [...named('Key', 'Status', 'Validation ACC'), ...SCORE_COLUMNS, ...named(TRIVIAL_HEADING, 'Run')];
  const rows = [...outcomes].map(([{ key, label }, { status, validation, scores }]) => [
    key,
    status,
    validation ? fixed(validation.acc, 4) : '',
    ...(scores ? scoreCells(scores) : SCORE_COLUMNS.map(() => '')),
    scores ? fixed(scores.baselineAcc, 4) : '',
    label,
  ]);
  printTable(tableToText({ columns, rows }));
  console.log(`\n${counts.map(([status, count]) => `${count} ${status}`).join(', ')}.`);
}
