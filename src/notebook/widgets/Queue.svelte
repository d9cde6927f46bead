<script lang="ts">
  import { duration } from '../../common/format.ts';
  import { fractionDone, stageLabel } from '../../reporting/wording.ts';
  import { queue, type Job } from '../jobs/queue.svelte.ts';

  interface Props {
    /** Only some jobs, for a section that has queued them. */
    jobs?: Job[];
    resume?(jobs: Job[]): void;
  }
  const { jobs = queue.jobs, resume = (jobs) => queue.resume(jobs) }: Props = $props();

  const MOST_LISTED = 6;
  /** In the order of the list. */
  const STATUSES: Record<Job['status'], string> = {
    running: 'Starting…',
    failed: 'Failed',
    outdated: 'Cannot be resumed',
    waiting: 'Waiting',
    stopped: 'Stopped',
    unfinished: 'Unfinished, from another visit or tab',
    'in-other-tab': 'In the queue of another tab',
  };
  const rank = ({ status }: Job) => Object.keys(STATUSES).indexOf(status);
  const listed = $derived(jobs.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_LISTED));
  const active = $derived(jobs.filter((job) => job.active));
  const resumable = $derived(jobs.filter((job) => job.resumable));
  const own = $derived(jobs.filter((job) => job.status !== 'in-other-tab'));

  function stateOf({ status, progress, active }: Job): string {
    if (queue.paused && active) return 'Paused';
    if (status !== 'running' || !progress) return STATUSES[status];
    if (!('losses' in progress)) return `${stageLabel(progress.stage)}…`;
    const epoch = Math.ceil(progress.losses.length / progress.stepsPerEpoch);
    const of = progress.fits > 1 ? `Fit ${progress.fit} of ${progress.fits}, epoch` : 'Epoch';
    return `${of} ${epoch} of ${progress.epochs}, ${duration(progress.secondsLeft)} left`;
  }

  const doneOf = ({ progress }: Job) => (progress ? fractionDone(progress) : 0);
</script>

{#if jobs.length}
  <div class="queue" role="group" aria-label="Queue">
    <div class="row">
      <b>{jobs.length} {jobs.length > 1 ? 'runs' : 'run'} in the queue</b>
      {#if active.length}
        <button onclick={() => queue.setPaused(!queue.paused)}>{queue.paused ? 'Resume' : 'Pause'}</button>
        <button onclick={() => queue.stop(active)}>Stop</button>
      {:else}
        {#if resumable.length}
          <button onclick={() => resume(resumable)}>
            {resumable.some((job) => job.status === 'failed') ? 'Try again' : 'Resume'}
          </button>
        {/if}
        {#if own.length}<button onclick={() => queue.discard(own)}>Discard</button>{/if}
      {/if}
    </div>
    <ul>
      {#each listed as job (job.saved.id)}
        <li>
          <span>{job.saved.label}</span>
          <progress value={doneOf(job)} aria-label="Progress"></progress>
          <span class="soft">{stateOf(job)}</span>
          {#if jobs.length > 1 && job.active}
            <button class="quiet" onclick={() => queue.stop([job])}>Stop this one</button>
          {:else if jobs.length > 1 && own.includes(job)}
            <button class="quiet" onclick={() => queue.discard([job])}>Discard this one</button>
          {/if}
          {#if job.problem}<p role="alert">{job.problem}</p>{/if}
        </li>
      {/each}
    </ul>
    {#if jobs.length > MOST_LISTED}<p class="soft">and {jobs.length - MOST_LISTED} more</p>{/if}
  </div>
{/if}

<style>
  .queue {
    padding: 0.7rem 1rem;
    border: 1px solid var(--rule);
    border-radius: 8px;
    font-size: 0.9rem;
  }
  b {
    margin-right: auto;
  }
  ul {
    max-width: none;
    padding: 0;
    list-style: none;
  }
  li {
    display: flex;
    flex-wrap: wrap;
    gap: 0 0.8rem;
    align-items: center;
    margin-top: 0.4rem;
  }
  li > span:first-child {
    flex: 1 1 18rem;
  }
  li > .soft {
    flex: 0 1 16rem;
    font-variant-numeric: tabular-nums;
  }
  [role='alert'] {
    flex-basis: 100%;
    max-width: none;
    color: var(--bad);
  }
</style>
