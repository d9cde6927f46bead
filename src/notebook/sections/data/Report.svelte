<script lang="ts">
  import type { Cell } from '../../../common/csv.ts';
  import { percent } from '../../../common/format.ts';
  import { summarise, type ReadReport } from '../../../market/read/report.ts';
  import Table from '../../widgets/Table.svelte';

  const { report }: { report: ReadReport } = $props();

  const rows: Cell[][] = $derived([
    ...report.suspectedSplits.first.map(({ symbol, date, change, ratio }) => [
      'Possible split',
      symbol,
      date,
      `${percent(change, 0)} in a day, like ${ratio}`,
    ]),
    ...report.skipped.first.map(({ file, line, reason, symbol }) => [
      'Skipped row',
      symbol ?? '',
      `${file}, line ${line}`,
      reason,
    ]),
    ...report.lateListings.first.map(({ symbol, date }) => ['Late listing', symbol, date, 'its first price']),
    ...report.earlyEnds.first.map(({ symbol, date }) => ['Early end', symbol, date, 'its last price']),
    ...report.gaps.first.map(({ symbol, from, to, days }) => [
      'Gap',
      symbol,
      from,
      days > 1 ? `${days} days, to ${to}` : '1 day',
    ]),
  ]);
  const columns = ['Finding', 'Stock', 'Where', 'What'].map((name) => ({ name }));
</script>

<ul class="soft">
  {#each summarise(report) as sentence (sentence)}<li>{sentence}</li>{/each}
</ul>
{#if rows.length}
  <Table title="Findings" table={{ columns, rows }} tallest="18rem">Up to a thousand of each kind.</Table>
{/if}
