import type { Command } from 'commander';
import { InputError } from '../common/errors.ts';
import { marketKeyOf } from '../analysis/claims/judge.ts';
import { studyReport, type StudyResults } from '../reporting/study-report.ts';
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
  const jobs = new Map<string, Job>();
  for (const file of files) {
    for (const job of await planJobs(file, { number: 1, of: 1 }, flags.data)) {
      if (jobs.get(job.key)?.purpose !== 'run') jobs.set(job.key, job);
    }
  }
  const { findFacts } = await import('../analysis/claims/facts.ts');
  const results = new Results(flags.results);
  const study: Required<StudyResults> = { runs: [], sweeps: [], markets: {} };
  for (const job of jobs.values()) {
    const { market, hash, purpose, published } = job;
    const found = await results.find(job);
    if (found) study[purpose === 'sweep' ? 'sweeps' : 'runs'].push({ ...found.run, fits: [] });
    const key = marketKeyOf(market.name);
    if (key)
      study.markets[key] ??= {
        source: published ? 'zenodo' : 'stand-in',
        hash,
        symbols: market.symbols,
        ...(await findFacts(key, market)),
      };
  }

  const finished = study.runs.length + study.sweeps.length;
  if (!finished)
    throw new InputError(`${flags.results} holds none of these runs. Run \`grid\` first, or check --results.`);
  if (finished < jobs.size) console.log(`Only ${finished} of the ${jobs.size} runs have finished.\n`);
  console.log(studyReport(study));
}
