<script lang="ts">
  import { fixed, whole } from '../../../common/format.ts';
  import { periodsAYear } from '../../../evaluation/calendar.ts';
  import type { PairSummary, RowDetail, ScenarioSummary } from '../../../analysis/compare/summary.ts';
  import { provenance, provenanceOfAll, SEEDS_IN_TESTS } from '../../../reporting/wording.ts';
  import { link } from '../../stores/compare-link.ts';
  import { pairSentence } from '../../../reporting/pair-sentence.ts';
  import Notice from '../../widgets/Notice.svelte';
  import Select from '../../widgets/Select.svelte';
  import Stats, { type Stat } from '../../widgets/Stats.svelte';
  import Table from '../../widgets/Table.svelte';
  import { acrossTable, testsTable } from '../../../reporting/comparison-tables.ts';

  interface Props {
    scenarios: ScenarioSummary[];
    shown: ScenarioSummary<RowDetail>;
    pairs: PairSummary[];
    /** The keys of the rows that were asked for. */
    keyA?: string;
    keyB?: string;
  }
  const { scenarios, shown, pairs, keyA = '', keyB = '' }: Props = $props();

  const pair = $derived(pairs.find(({ scenario }) => scenario.key === shown.key));
  const options = $derived([
    ...new Map([...scenarios, shown].flatMap(({ rows }) => rows.map(({ key, name }) => [key, name] as const))),
  ]);

  function statsOf({ a, b, accuracies, stockDays, days, traded, deflatedSharpe: deflated }: PairSummary): Stat[] {
    const hurdle = deflated && fixed(deflated.benchmark * Math.sqrt(periodsAYear(shown.rows.at(-1)!.equity.dates)), 2);
    return [
      {
        label: 'Lead in ACC',
        value: fixed(accuracies && accuracies[0] - accuracies[1], 3),
        note: accuracies ? `${a} ${fixed(accuracies[0], 3)}, ${b} ${fixed(accuracies[1], 3)}` : 'No calls in common',
      },
      { label: 'Days of evidence', value: whole(days), note: `${whole(stockDays)} stock-days that both predict` },
      {
        label: 'Deflated Sharpe ratio',
        metric: 'deflated-sharpe',
        value: fixed(deflated?.dsr, 3),
        note: deflated
          ? `Confidence that its ASR beats ${hurdle}, luck's best of ${deflated.trials}`
          : !traded
            ? 'This target has no backtest'
            : `${a} has no Sharpe ratio, since its returns never vary`,
      },
    ];
  }
</script>

<h3>Is the gap more than luck?</h3>
<div class="controls">
  <Select
    label="Test"
    options={[['', 'CRAFT, the variant with most seeds'], ...options]}
    bind:value={() => keyA, (key) => (link.compareA = key || undefined)}
  />
  <Select
    label="Against"
    options={[['', 'The most accurate competitor'], ...options]}
    bind:value={() => keyB, (key) => (link.compareB = key || undefined)}
  />
</div>
{#if pair}
  <p class="verdict" data-sentence>{pairSentence(pair)}</p>
  <Stats stats={statsOf(pair)} />
  <Table
    id="pair-tests"
    title="Tests of {pair.a} against {pair.b}"
    source={provenance(shown.data)}
    table={testsTable(pair)}
  >
    {pair.comparisons > 1
      ? `Holm's p allows for making each test in ${pair.comparisons} scenarios.`
      : "Holm's p allows for making a test in several scenarios; with one, it equals p."}
    It does not allow for picking the pair. {SEEDS_IN_TESTS}
  </Table>
{:else}
  <Notice>This needs two different rows of {shown.label}. Run CRAFT and a competitor, or choose another pair.</Notice>
{/if}
{#if pairs.length > 1}
  <Table
    id="pairs-across"
    title="Holm-adjusted p-values in every scenario"
    source={provenanceOfAll(scenarios.map(({ data }) => data))}
    table={acrossTable(pairs)}
  >
    A small p says that there is a gap, and the lead says which way.
  </Table>
{/if}

<style>
  .verdict {
    font: 1.15rem/1.45 var(--serif);
  }
  :global(#pair-tests td:first-child) {
    min-width: 9.5rem;
  }
  :global(#pair-tests td:last-child) {
    min-width: 15rem;
    color: var(--soft);
  }
  :global(#pairs-across td:not(.number)) {
    min-width: 9rem;
  }
</style>
