<script lang="ts">
  import { currentSplit } from '../stores/split.svelte.ts';
  import { view } from '../stores/view.svelte.ts';
  import Notice from './Notice.svelte';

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
