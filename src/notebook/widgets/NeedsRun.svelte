<script lang="ts">
  import { queue } from '../jobs/queue.svelte.ts';
  import { notifyOf } from '../stores/notices.svelte.ts';
  import { runs } from '../stores/runs.svelte.ts';
  import { view } from '../stores/view.svelte.ts';
  import { startRuns } from '../jobs/start.ts';
  import Notice from './Notice.svelte';

  const latest = $derived(runs.listed.at(0));
  const start = async () => startRuns();
</script>

<Notice>
  {#if queue.active.some((job) => job.onDone)}
    This fills in when the run ends.
  {:else}
    This needs a finished run. <button onclick={() => start().catch(notifyOf)}>Run one now</button>
    {#if latest}<button onclick={() => (view.page.run = latest.id)}>
        Show the latest, on {latest.run.data.name}
      </button>{/if}
  {/if}
</Notice>
