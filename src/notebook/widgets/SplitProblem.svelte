<script lang="ts">
  import { currentSplit } from '../stores/split.svelte.ts';
  import { view } from '../stores/view.svelte.ts';
  import Problem from './Problem.svelte';

  const { problem, proposal } = $derived(currentSplit());
</script>

<Problem of={problem} kind="warning">
  {#if proposal}
    <button onclick={() => Object.assign(view.settings, proposal)}>
      Test from {proposal.testFrom} to {proposal.testTo} instead
    </button>
  {/if}
</Problem>
