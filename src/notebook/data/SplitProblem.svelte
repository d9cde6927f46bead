<script lang="ts">
  import { currentSplit } from '../state/split.svelte.ts';
  import { view } from '../state/view.svelte.ts';
  import Notice from '../widgets/Notice.svelte';

  const { problem, proposal } = $derived(currentSplit());
</script>

{#if problem}
  <Notice kind="warning">
    {problem}
    {#if proposal}
      <button onclick={() => Object.assign(view.settings, proposal)}>
        Test from {proposal.testFrom} to {proposal.testTo} instead
      </button>
    {/if}
  </Notice>
{/if}
