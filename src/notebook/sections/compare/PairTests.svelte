<script lang="ts">
  import { fixed, whole } from '../../../common/format.ts';
  import { periodsAYear } from '../../../evaluation/calendar.ts';
  import type { PairSummary, RowDetail, SettingSummary } from '../../../analysis/compare/summary.ts';
  import { provenance, provenanceOfAll, SEEDS_IN_TESTS } from '../../../reporting/wording.ts';
  import { view } from '../../stores/view.svelte.ts';
  import Notice from '../../widgets/Notice.svelte';
  import Select from '../../widgets/Select.svelte';
  import Stats, { type Stat } from '../../widgets/Stats.svelte';
  import Table from '../../widgets/Table.svelte';
  import { acrossTable, testsTable } from '../../../reporting/comparison-tables.ts';

  const {
    settings,
    shown,
    pairs,
  }: { settings: SettingSummary[]; shown: SettingSummary<RowDetail>; pairs: PairSummary[] } = $props();

  const pair = $derived(pairs.find(({ setting }) => setting.key === shown.key));
  const options = $derived([
    ...new Map([...settings, shown].flatMap(({ rows }) => rows.map(({ key, name }) => [key, name] as const))),
  ]);
  const known = (key?: string) => options.find(([other]) => other === key)?.[0] ?? '';

  function statsOf({ a, b, accuracies, stockDays, days, deflatedSharpe: deflated }: PairSummary): Stat[] {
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
    bind:value={() => known(view.page.compareA), (key) => (view.page.compareA = key || undefined)}
  />
  <Select
    label="Against"
    options={[['', 'The most accurate competitor'], ...options]}
    bind:value={() => known(view.page.compareB), (key) => (view.page.compareB = key || undefined)}
  />
</div>
{#if pair}
  <p class="verdict" data-sentence>{pair.sentence}</p>
  <Stats stats={statsOf(pair)} />
  <Table
    id="pair-tests"
    title="Tests of {pair.a} against {pair.b}"
    source={provenance(shown.data)}
    table={testsTable(pair)}
  >
    {pairs.length > 1
      ? `Holm's p allows for making each test in ${pairs.length} scenarios.`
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
    source={provenanceOfAll(settings.map(({ data }) => data))}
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
