<!-- Stands in for a section's results while no run is on show. -->
<script lang="ts">
  import { queue } from '../jobs/queue.svelte.ts';
  import { startRuns } from '../jobs/start.ts';
  import { goTo } from '../stores/navigation.ts';
  import { notifyOf } from '../stores/notices.svelte.ts';
  import { runs } from '../stores/runs.svelte.ts';
  import Notice from './Notice.svelte';

  const start = async () => startRuns();
</script>

<Notice kind={runs.missingNote ? 'warning' : 'note'}>
  {#if queue.active.some((job) => job.onDone)}
    The results appear here when the run ends.
  {:else}
    {runs.missingNote ?? 'This needs a finished run.'}
    <button onclick={() => start().catch(notifyOf)}>Run one now</button>
    {#if runs.listed.length}<button onclick={() => goTo('runs')}>Choose a saved run</button>{/if}
  {/if}
</Notice>
