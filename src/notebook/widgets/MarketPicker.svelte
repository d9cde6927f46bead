<script lang="ts">
  import { data } from '../stores/data.svelte.ts';
  import { library } from '../stores/library.svelte.ts';
  import { SIMULATED, withFilters } from '../../services/data-choice.ts';
  import { view } from '../stores/view.svelte.ts';

  const choices = $derived([
    ...library.datasets.map(({ id }) => ({ id, name: withFilters(library.labelOf(id), library.choiceOf(id)) })),
    { id: SIMULATED, name: 'Simulated' },
  ]);

  function toggle(id: string, ticked: boolean) {
    view.page.markets = [...view.page.markets.filter((other) => other !== id), ...(ticked ? [id] : [])];
  }
</script>

{#if choices.length > 1}
  <fieldset class="row">
    <legend>Markets</legend>
    {#each choices as { id, name } (id)}
      {const shown = $derived(id === data.shown?.choice.data)}
      <label class="check">
        <input
          type="checkbox"
          checked={shown || view.page.markets.includes(id)}
          disabled={shown}
          onchange={(event) => toggle(id, event.currentTarget.checked)}
        />
        {name}
      </label>
    {/each}
  </fieldset>
{/if}
