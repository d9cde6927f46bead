<!-- Whether the two stocks shifted and when, and who else did. -->
<script lang="ts">
  import { describeShift, describeShifts, shiftsTable } from '../../../reporting/shifts.ts';
  import type { Shown } from '../../stores/data.svelte.ts';
  import { explore } from '../../stores/explore.ts';
  import { Query } from '../../stores/query.svelte.ts';
  import Figure from '../../widgets/Figure.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import Table from '../../widgets/Table.svelte';
  import { Approach, methodSettings } from './asked.svelte.ts';
  import { link } from './link.ts';
  import { CHANGES_HEIGHT, changesChart, whenChart } from './shift-charts.ts';

  const { shown, picked, days }: { shown: Shown; picked: number[]; days: number[] } = $props();
  const { market, source } = $derived(shown);
  const { symbols, dates } = $derived(market);

  const shifts = new Query(() => {
    const question = [source, methodSettings(), picked, days] as const;
    return async () => ({ ...(await explore((explorer) => explorer.shifts(...question))), picked: question[2] });
  });
  const approach = new Approach();
  const histories = new Query(() => {
    if (!approach.seen) return;
    const question = [source, methodSettings(), picked] as const;
    return () => explore((explorer) => explorer.changeHistories(...question));
  });
  const found = $derived(shifts.value);

  let heading: HTMLElement;
  function open(symbol: string) {
    link.stockA = symbol;
    heading.focus({ preventScroll: true });
    heading.scrollIntoView();
  }
</script>

<h3 bind:this={heading} tabindex="-1">Did it really shift?</h3>
<Problem kind="warning" of={shifts.problem} />
{#if !shifts.problem}
  <div class="columns stories">
    {#each found?.picked ?? picked as stock, index (index)}
      {const { verdict, detail } = $derived(
        found ? describeShift(symbols[stock], found, found.changes[index]) : { verdict: '', detail: '' },
      )}
      <div class="story">
        <p><b data-metric="shift">{verdict}</b> {detail}</p>
        <Figure
          title="{symbols[stock]}, before and after"
          height={CHANGES_HEIGHT}
          chart={found && ((width) => changesChart(found.changes[index], found.dates, width))}
        >
          Each dot is another stock, with the market removed. The correlation rose for those above the line.
        </Figure>
      </div>
    {/each}
  </div>
{/if}

<div class="columns" {@attach approach.watch}>
  {#each picked as stock, index (index)}
    {const history = $derived(histories.value?.[index])}
    <Figure
      title="When did {symbols[history?.stock ?? stock]} change?"
      chart={history && whenChart(dates, history)}
      onPick={({ x }) => (link.mapDate = String(x).slice(0, 10))}
    >
      {#if history?.likeliest.length}
        <b>Likeliest near {history.likeliest.map(({ day }) => dates[day]).join(', then ')}.</b>
      {:else if history}
        <b>{history.points.length ? 'No date stands out.' : 'It has too few prices to tell.'}</b>
      {/if}
      The window before each date against the window after it, so this is hindsight. With no change, the whole line would
      stay in the band at least 19 times in 20.
    </Figure>
  {/each}
</div>

{#if !shifts.problem}
  <div class="ranking">
    {#if found}
      <Table title="Who moved most?" table={shiftsTable(found, market)} tallest="21rem">
        {#snippet cell(text, row, column)}
          {#if column}{text}{:else}<button onclick={() => open(found.stocks[row].symbol)}>{text}</button>{/if}
        {/snippet}
        {describeShifts(found)} Change is the root mean square change in a stock's correlations. Choose a stock to see its
        story.
      </Table>
    {/if}
  </div>
{/if}

<style>
  h3 {
    outline: none;
  }
  .stories {
    row-gap: 1rem;
  }
  .story {
    display: grid;
    grid-row: span 2;
    grid-template: subgrid / minmax(0, 1fr);
  }
  .story p {
    min-height: 4lh;
  }
  .ranking {
    max-width: 48rem;
    min-height: 26rem;
  }
  @media (width < 40rem) {
    .ranking :global(:is(th, td):nth-child(6)) {
      display: none;
    }
    .ranking :global(:is(th, td)) {
      padding-inline: 0 0.3rem;
    }
  }
  button {
    min-height: 1.5rem;
    padding: 0;
    border: 0;
    background: none;
    color: var(--accent);
    text-decoration: underline;
  }
</style>
