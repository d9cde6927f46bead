<!-- Both stocks' neighbours on both dates. -->
<script lang="ts">
  import { TOP } from '../../../analysis/neighbours/names.ts';
  import { range } from '../../../common/arrays.ts';
  import { fixed, NONE, percent } from '../../../common/format.ts';
  import type { Shown } from '../../stores/data.svelte.ts';
  import { explore } from '../../stores/explore.ts';
  import { Query } from '../../stores/query.svelte.ts';
  import Table from '../../widgets/Table.svelte';
  import { fewestDays, methodSettings } from './asked.svelte.ts';

  const { shown, picked, days }: { shown: Shown; picked: number[]; days: number[] } = $props();
  const { symbols, sectors, dates } = $derived(shown.market);

  const query = new Query(() => {
    const question = [shown.source, methodSettings(), picked, days] as const;
    return async () => {
      const lists = await explore((explorer) => explorer.nearest(...question));
      return { lists, stocks: question[2], days: question[3] };
    };
  });
  const found = $derived(query.value ?? { lists: [], stocks: picked, days });
  const table = $derived({
    columns: [
      { name: 'Stock' },
      ...found.days.flatMap((day) => [
        { name: dates[day] },
        { name: 'Distance', format: (value: number | null) => fixed(value, 4) },
        { name: 'Correlation', format: (value: number | null) => fixed(value, 2) },
        { name: 'Share', format: (value: number | null) => percent(value, 0) },
      ]),
    ],
    rows: found.stocks.flatMap((stock, index) =>
      range(0, TOP).map((place) => [
        symbols[stock],
        ...found.days.flatMap((_, when) => {
          const near = found.lists[index]?.[when][place];
          return near ? [symbols[near.stock], near.distance, near.correlation, near.share] : [NONE, null, null, null];
        }),
      ]),
    ),
  });
</script>

<div id="nearest">
  <Table title="The five nearest on two dates" {table}>
    {#snippet cell(text, row, column)}
      {#if column === 0}
        <b class={{ unseen: row % TOP }}>{text}</b>
      {:else if column % 4 === 1}
        {text} <span class="soft sector">{sectors?.[symbols.indexOf(text)]}</span>
      {:else if column % 4 === 0}
        <span class="share" style:--share={text}>{text}</span>
      {:else}{text}{/if}
    {/snippet}
    Share is how often a neighbour stays among the five when the window's days are resampled. A low share means that it is
    there by luck.
    {#if found.lists.flat().some((list) => !list.length)}
      A stock has neighbours only once it and another have {fewestDays()} days of returns.
    {/if}
  </Table>
</div>

<style>
  .share {
    display: inline-block;
    width: 3.2rem;
    padding-right: 0.25rem;
    border-radius: 3px;
    background: linear-gradient(
      to right,
      color-mix(in srgb, var(--accent) 28%, transparent) var(--share),
      var(--panel) 0
    );
  }
  .sector {
    margin-left: 0.3rem;
    font-size: 0.75rem;
  }
  div :global(tr:nth-child(5) td) {
    border-color: var(--edge);
  }
  div :global(:is(th, td):nth-child(6)) {
    padding-left: min(2rem, 3vw);
  }
  @media (width < 62rem) {
    div :global(:is(th, td):is(:nth-child(4n + 3), :nth-child(4n))) {
      display: none;
    }
  }
  @media (width < 40rem) {
    .sector {
      display: none;
    }
    div :global(:is(th, td)) {
      padding-inline: 0 0.3rem;
    }
  }
</style>
