<script lang="ts">
  import { queue } from '../state/queue.svelte.ts';
  import { notifyOf } from '../state/notices.svelte.ts';
  import { startRuns } from '../train/start.ts';
  import Notice from './Notice.svelte';

  const start = async () => startRuns();
</script>

<Notice>
  {#if queue.active.some((job) => job.onDone)}
    This fills in when the run ends.
  {:else}
    This needs a finished run. <button onclick={() => start().catch(notifyOf)}>Run one now</button>
  {/if}
</Notice>
