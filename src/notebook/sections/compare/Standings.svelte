<script lang="ts">
  import { asSet, whole } from '../../../common/format.ts';
  import { FIGURES } from '../../../evaluation/daily.ts';
  import { RULE_OPTIONS, ruleOf } from '../../../evaluation/rules.ts';
  import type { RowDetail, ScenarioSummary } from '../../../analysis/compare/summary.ts';
  import { headingOf, isOfCalls } from '../../../reporting/scores.ts';
  import {
    describeTrading,
    provenance,
    provenanceOfAll,
    SEEDS_IN_TABLE,
    NO_BACKTEST,
  } from '../../../reporting/wording.ts';
  import { link } from '../../stores/compare-link.ts';
  import { view } from '../../stores/view.svelte.ts';
  import Figure from '../../widgets/Figure.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import Select from '../../widgets/Select.svelte';
  import Table from '../../widgets/Table.svelte';
  import { ablationChart, equityChart, spreadChart } from './charts.ts';
  import { chosenModels, inRoles } from './line-ups.ts';
  import { figureParts, hasTraded, seedsTable, setUpOf, standingsTable } from '../../../reporting/comparison-tables.ts';
  import { targetOf } from '../../../targets/target.ts';

  const { scenarios, shown }: { scenarios: ScenarioSummary[]; shown: ScenarioSummary<RowDetail> } = $props();

  let seedsOpen = $state(false);
  const { rows } = $derived(shown);
  const source = $derived(provenance(shown.data));
  const notes = $derived([...new Set(rows.flatMap((row) => row.notes))]);
  const { traded } = $derived(targetOf(shown));
  const idle = $derived(rows.filter((row) => row.figures.totalReturn.count && !hasTraded(row)));
  const figures = $derived(FIGURES.filter((each) => traded || isOfCalls(each)));
  const figure = $derived(figures.includes(link.compareFigure) ? link.compareFigure : 'acc');
  const ablated = $derived(scenarios.filter((scenario) => scenario.rows.some(({ role }) => role === 'ablation')));
  const withAblations = $derived([...new Set([...chosenModels(), ...inRoles('method', 'ablation')])]);
</script>

<div class="controls">
  {#if scenarios.length > 1}
    <Select
      label="Scenario on show"
      options={scenarios.map(({ key, label }) => [key, label] as const)}
      bind:value={() => shown.key, (key) => (link.compareShown = key)}
    />
  {/if}
  {#if traded}<Select label="Trading" options={RULE_OPTIONS} bind:value={view.trading.rule} />{/if}
  <Select
    label="Figure to chart"
    options={figures.map((each) => [each, headingOf(each)] as const)}
    bind:value={() => figure, (picked) => (link.compareFigure = picked)}
  />
</div>

<Table id="standings" title="Every model on {shown.label}" {source} table={standingsTable(rows)}>
  {#snippet cell(text, index, column)}
    {const row = $derived(rows[index])}
    {#if !row}
      {text}
    {:else if column === 0}
      <span class={['name', row.role]}>{text}</span>
    {:else if column <= FIGURES.length}
      {const [mean, interval] = $derived(figureParts(row, FIGURES[column - 1]))}
      {mean} <small>{interval}</small>
    {:else}
      <small class="set-up">
        {setUpOf(row).replaceAll(' = ', '\u00a0=\u00a0')}{#if row.notes.length}; see note {row.notes
            .map((note) => notes.indexOf(note) + 1)
            .join(', ')}{/if}
      </small>
    {/if}
  {/snippet}
  {SEEDS_IN_TABLE}
  Tested on {whole(rows.find(({ role }) => role === 'reference')!.stockDays)} stock-days from {shown.testFrom} to {shown.testTo}.
  {traded ? `The Backtest section sets the trading: ${describeTrading(shown.trading, shown.horizon)}.` : NO_BACKTEST}
  {#if notes.length}
    <ol>
      {#each notes as note (note)}<li>{note}</li>{/each}
    </ol>
  {/if}
</Table>
{#if idle.length && ruleOf(shown.trading).readsGate}
  <Notice>
    <span>
      {idle.length > 3 ? `${idle.length} models` : idle.map(({ name }) => name).join(', ')} never passed the gate of
      {asSet(shown.trading.gate, 2)}, and so made no trade. That is an ordinary outcome.
    </span>
    <button onclick={() => (view.trading.rule = 'rank')}>Trade by rank instead</button>
  </Notice>
{/if}
<details bind:open={seedsOpen}>
  <summary>Each seed's figures</summary>
  {#if seedsOpen}<Table title="Every seed on {shown.label}" {source} table={seedsTable(rows)} tallest="26rem" />{/if}
</details>

<div class="columns">
  <Figure title="{headingOf(figure)}, seed by seed" {source} chart={spreadChart(shown, figure)}>
    A dot is a seed, a tick is their mean, and a bar is its 95% interval. The dotted line is
    {isOfCalls(figure) ? shown.trivial.name : 'the market'}.
  </Figure>
  {#if traded}<Figure title="Equity curves of the models" {source} chart={(width) => equityChart(rows, width)}>
      After costs, with the capital split evenly among the seeds. A model that never traded is left out. Click a name to
      hide its curve.
    </Figure>{/if}
</div>

{#if ablated.length}
  <Figure
    title="Ablations of CRAFT"
    source={provenanceOfAll(ablated.map(({ data }) => data))}
    chart={(width) => ablationChart(ablated, width)}
  >
    CRAFT without its tokens (−CC), its global context (−GC) or its attention across stocks (−SA). A whisker is one
    standard deviation over seeds. If a part helps, its mark lies to the left of CRAFT's.
  </Figure>
{:else if withAblations.length > chosenModels().length}
  <p class="soft">
    The ablation chart appears once CRAFT has run with a part taken out.
    <button onclick={() => (link.compareModels = withAblations)}>Add the ablations to the line-up</button>
  </p>
{/if}

<style>
  small {
    display: block;
    color: var(--soft);
    font-size: 0.74rem;
  }
  .set-up {
    min-width: 11.5rem;
  }
  .name {
    display: block;
    width: max-content;
    max-width: min(14rem, 32vw);
    overflow-wrap: anywhere;
  }
  .method {
    font-weight: 700;
  }
  .reference {
    font-style: italic;
  }
  ol {
    margin: 0.3rem 0 0;
    padding-left: 1.2rem;
  }
  :global(#standings td:first-child) {
    position: sticky;
    left: 0;
    background: var(--paper) padding-box;
  }
  :global(#standings th:first-child) {
    left: 0;
    z-index: 1;
  }
</style>
