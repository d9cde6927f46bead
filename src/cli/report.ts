import type { Command } from 'commander';
import { commonestPrices } from '../analysis/claims/judge.ts';
import { isPreset, MARKET_KEYS, marketKeyOf } from '../analysis/claims/paper.ts';
import { InputError } from '../common/errors.ts';
import { studyReport, type StudyResults } from '../reporting/study-report.ts';
import { earlierRunsOf } from './earlier-run.ts';
import { planJobs, type Job } from './grid/plan.ts';
import { Results } from './grid/results.ts';

export function addReportCommand(program: Command): void {
  program
    .command('report')
    .description("write a grid's finished runs as Markdown: tables, tests, and a verdict on each of the paper's claims")
    .argument('<files...>', 'experiment files')
    .requiredOption('--results <folder>', 'what `grid --out` wrote')
    .option('--data <folder>', 'where the prices are (default: beside each experiment file)')
    .action(report);
}

async function report(files: string[], flags: { results: string; data?: string }): Promise<void> {
  const byKey = new Map<string, Job>();
  for (const file of files) {
    for (const job of await planJobs(file, { number: 1, of: 1 }, flags.data)) {
      if (byKey.get(job.key)?.purpose !== 'run') byKey.set(job.key, job);
    }
  }
  const jobs = [...byKey.values()];
  const results = new Results(flags.results);
  const study: StudyResults = { runs: [], sweeps: [] };
  let finished = 0;
  for (const job of jobs) {
    // The folder may also hold the job as an earlier method ran it.
    const earlier = await earlierRunsOf(job.prices, job.settings);
    const bundles = await Promise.all([job, ...earlier].map(({ key }) => results.read({ ...job, key })));
    const runs = bundles.flatMap((bundle) => (bundle ? { ...bundle.run, fits: [] } : []));
    study[job.purpose === 'sweep' ? 'sweeps' : 'runs'].push(...runs);
    if (runs.length) finished++;
    else await results.find(job); // warns if its bundle is damaged
  }

  if (!finished)
    throw new InputError(`${flags.results} holds none of these runs. Run \`grid\` first, or check --results.`);
  if (finished < jobs.length) console.log(`Only ${finished} of the ${jobs.length} runs have finished.\n`);
  const prices = jobs.map((job) => job.prices);
  console.log(studyReport({ ...study, markets: await marketsOf(jobs) }, prices));
}

/** The prices to judge as each of the paper's markets: its own file, or else the one that most of the jobs use. */
async function marketsOf(jobs: Job[]) {
  const { findFacts } = await import('../analysis/claims/facts.ts');
  const markets: StudyResults['markets'] = {};
  for (const key of MARKET_KEYS) {
    const named = jobs.filter(({ market }) => !market.simulated && marketKeyOf(market.name) === key);
    const [prices, presetPrices] = [false, true].map((preset) => {
      const some = named.filter(({ settings }) => isPreset(settings) === preset);
      const published = some.filter((job) => job.published);
      return commonestPrices((published.length ? published : some).map((job) => job.prices));
    });
    const job = named.find((each) => each.prices.hash === (prices ?? presetPrices)!.hash);
    if (!job) continue;
    const source = job.published ? 'zenodo' : 'stand-in';
    markets[key] = { source, prices, presetPrices, ...(await findFacts(key, job.market)) };
  }
  return markets;
}
