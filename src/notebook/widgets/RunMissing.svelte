<!-- A button that queues some missing runs, and the time that they will take. -->
<script lang="ts">
  import { sum } from '../../common/arrays.ts';
  import { whole } from '../../common/format.ts';
  import { notifyOf } from '../stores/notices.svelte.ts';
  import Estimate from './Estimate.svelte';
  import ExportGrid from './ExportGrid.svelte';
  import { isInHand, queueMissing } from '../jobs/missing.svelte.ts';
  import type { Wanted } from '../../services/wanted.ts';

  /** `wanted` is undefined until it is known. A section's `primary` button comes with an export of the same runs. */
  const { wanted, primary }: { wanted: Wanted[] | undefined; primary?: boolean } = $props();
  const inHand = $derived(wanted?.every(isInHand) ?? true);
  const label = $derived.by(() => {
    if (!wanted) return 'Run what is missing';
    if (!wanted.length) return 'Nothing to run';
    return inHand ? `${whole(wanted.length)} queued` : `Run ${whole(wanted.length)} missing`;
  });
</script>

<button class={{ primary }} disabled={inHand} onclick={() => queueMissing(wanted!).catch(notifyOf)}>{label}</button>
<Estimate work={wanted && sum(wanted.map(({ work }) => work))} />
{#if primary}<span><ExportGrid orders={wanted?.map(({ order }) => order) ?? []} /></span>{/if}

<style>
  @media (min-width: 700px) {
    span {
      margin-left: auto;
    }
  }
</style>
