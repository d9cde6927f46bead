<script lang="ts">
  import type { Snippet } from 'svelte';
  import { messageOf } from '../../common/errors.ts';
  import Notice from '../widgets/Notice.svelte';

  const { id, number, title, children }: { id: string; number: number; title: string; children: Snippet } = $props();
</script>

<section {id} class="stack" aria-labelledby="{id}-title">
  <h2 id="{id}-title" tabindex="-1"><span>{number}</span>{title}</h2>
  <svelte:boundary onerror={reportError}>
    {@render children()}
    {#snippet failed(error, reset)}
      <Notice kind="error">This section failed: {messageOf(error)} <button onclick={reset}>Try again</button></Notice>
    {/snippet}
  </svelte:boundary>
</section>

<style>
  section {
    margin-top: 3rem;
    padding-top: 2rem;
    border-top: 1px solid var(--rule);
  }
  section:first-of-type {
    margin-top: 1.25rem;
    padding-top: 1.25rem;
  }
  h2 {
    margin: 0;
    font-size: 1.8rem;
    outline: none;
  }
  span {
    margin-right: 0.7rem;
    color: var(--soft);
    font-weight: 400;
  }
</style>
