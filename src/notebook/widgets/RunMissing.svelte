<!-- A button that queues some missing runs, and the time that they will take. -->
<script lang="ts">
  import { sum } from '../../common/arrays.ts';
  import { whole } from '../../common/format.ts';
  import { notifyOf } from '../stores/notices.svelte.ts';
  import Estimate from './Estimate.svelte';
  import ExportGrid from './ExportGrid.svelte';
  import { isQueuedOrDone, queueMissing } from '../jobs/missing.svelte.ts';
  import type { MissingRun } from '../../services/missing-run.ts';

  /** `missing` is undefined until it is known. A section's `primary` button comes with an export of the same runs. */
  const { missing, primary }: { missing: MissingRun[] | undefined; primary?: boolean } = $props();
  const allQueued = $derived(missing?.every(isQueuedOrDone) ?? true);
  const label = $derived.by(() => {
    if (!missing) return 'Run what is missing';
    if (!missing.length) return 'Nothing to run';
    return allQueued ? `${whole(missing.length)} queued` : `Run ${whole(missing.length)} missing`;
  });
</script>

<button class={{ primary }} disabled={allQueued} onclick={() => queueMissing(missing!).catch(notifyOf)}>{label}</button>
<Estimate work={missing && sum(missing.map(({ work }) => work))} />
{#if primary}<span><ExportGrid orders={missing?.map(({ order }) => order) ?? []} /></span>{/if}

<style>
  @media (min-width: 700px) {
    span {
      margin-left: auto;
    }
  }
</style>
