import { range } from '../../common/arrays.ts';
import { parseSettings, type Settings } from '../../experiment/settings.ts';
import { describeSettings } from '../../reporting/wording.ts';
import { modelOf } from '../../models/catalogue.ts';
import { data } from '../stores/data.svelte.ts';
import { queue, type Job } from './queue.svelte.ts';
import { view } from '../stores/view.svelte.ts';

/** The runs that the controls ask for, one for each seed. Throws an InputError if they hold a bad value. */
export function plannedRuns(): Settings[] {
  const settings = parseSettings({ ...view.settings });
  const seeds = modelOf(settings.model).seeded ? view.page.seeds : 1;
  return range(0, seeds).map((offset) => parseSettings({ ...settings, seed: settings.seed + offset }));
}

/** Resumes jobs from the Train section, which shows them as it does new runs. A sweep's test scores are never shown. */
export function resumeRuns(jobs: Job[]): void {
  for (const job of jobs) if (job.saved.purpose === 'run') showLive(job, data.shown!.hash);
  queue.resume(jobs);
}

export function startRuns(): Job[] {
  const { choice, hash } = data.shown!;
  const jobs = queue.add(
    plannedRuns().map((settings) => ({ label: describeSettings(settings), purpose: 'run', data: choice, settings })),
  );
  for (const job of jobs) showLive(job, hash);
  return jobs;
}

/** Draws a job's loss as it runs, and then shows its result, unless the prices on show no longer have this hash. */
export function showLive(job: Job, hash: string): void {
  job.onDone = (id) => data.shown?.hash === hash && (view.page.run = id);
}
