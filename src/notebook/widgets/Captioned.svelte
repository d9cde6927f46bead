<!-- The frame of a figure or a table: its title, where its numbers come from, its exports and its caption. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { provenance } from '../../reporting/wording.ts';
  import { withFilters } from '../../services/data-choice.ts';
  import { data } from '../stores/data.svelte.ts';
  import { notifyOf } from '../stores/notices.svelte.ts';

  interface Props {
    title: string;
    /** Where the numbers come from. By default, the market on show. */
    source?: string;
    id?: string;
    /** By label. Each gets the title with its source. */
    exports: Record<string, (title: string) => unknown>;
    children: Snippet;
    caption?: Snippet;
  }
  const { title, source, id, exports, children, caption }: Props = $props();
  const heading = $derived(source ? title : withFilters(title, data.shown!.choice));
  const origin = $derived(source ?? provenance(data.shown!.market));
</script>

<figure {id}>
  <div class="head">
    <h3>{heading}</h3>
    <span class="exports">
      {#each Object.entries(exports) as [label, save] (label)}
        <button
          class="quiet"
          title="Save as {label}"
          onclick={() => Promise.resolve(save(`${heading} (${origin})`)).catch(notifyOf)}
        >
          {label}
        </button>
      {/each}
    </span>
  </div>
  {@render children()}
  <figcaption class="soft">
    <span class={['tag', { warn: origin.includes('simulated') }]}>{origin}</span>
    {@render caption?.()}
  </figcaption>
</figure>

<style>
  figure {
    min-width: 0;
    margin: 0.5rem 0 0;
  }
  .head {
    display: flex;
    gap: 0.1rem 0.5rem;
    align-items: baseline;
    margin-bottom: 0.35rem;
  }
  h3 {
    min-width: 0;
    margin: 0;
    font-size: 0.92rem;
    font-weight: 600;
  }
  .exports {
    display: flex;
    margin-left: auto;
  }
  .tag {
    margin-right: 0.2rem;
  }
  figcaption {
    margin-top: 0.4rem;
    font-size: 0.82rem;
  }
</style>
