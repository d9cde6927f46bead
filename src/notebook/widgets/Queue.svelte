<script lang="ts">
  import { duration } from '../../common/format.ts';
  import { fractionDone, stageLabel } from '../../reporting/wording.ts';
  import { queue, type Job } from '../jobs/queue.svelte.ts';

  /** Only some jobs, for a section that has queued them. */
  const { jobs = queue.jobs }: { jobs?: Job[] } = $props();

  const MOST_LISTED = 6;
  const ORDER = ['running', 'failed', 'waiting', 'interrupted'];
  const listed = $derived(
    jobs.toSorted((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status)).slice(0, MOST_LISTED),
  );
  const active = $derived(jobs.filter((job) => queue.active.includes(job)));
  const idle = $derived(jobs.filter((job) => !queue.active.includes(job)));

  function stateOf({ status, progress }: Job): string {
    if (status === 'interrupted') return 'Unfinished, from another visit or tab';
    if (queue.paused && status !== 'failed') return 'Paused';
    if (status !== 'running') return status === 'waiting' ? 'Waiting' : 'Failed';
    if (!progress) return 'Starting…';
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
        <button onclick={() => queue.remove(active)}>Stop</button>
      {:else}
        <button onclick={() => queue.retry(idle)}>
          {idle.some((job) => job.status === 'failed') ? 'Try again' : 'Resume'}
        </button>
        <button onclick={() => queue.remove(idle)}>Discard</button>
      {/if}
    </div>
    <ul>
      {#each listed as job (job.saved.id)}
        <li>
          <span>{job.saved.label}</span>
          <progress value={doneOf(job)} aria-label="Progress"></progress>
          <span class="soft">{stateOf(job)}</span>
          <button class="quiet" onclick={() => queue.remove([job])}>Remove</button>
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
