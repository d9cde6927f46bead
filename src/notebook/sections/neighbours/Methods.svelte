<!-- The two methods' scores on the prices on show. -->
<script lang="ts">
  import { LATER_DAYS, METHOD_LABELS } from '../../../analysis/neighbours/names.ts';
  import { fixed, percent } from '../../../common/format.ts';
  import { count } from '../../../common/words.ts';
  import type { Shown } from '../../stores/data.svelte.ts';
  import { explore } from '../../stores/explore.ts';
  import { Query } from '../../stores/query.svelte.ts';
  import { view } from '../../stores/view.svelte.ts';
  import Table from '../../widgets/Table.svelte';
  import { Approach } from './asked.svelte.ts';

  const { shown }: { shown: Shown } = $props();

  const approach = new Approach();
  const query = new Query(() => {
    if (!approach.seen) return;
    const question = [shown.source, { window: view.settings.window, rank: view.settings.rank }] as const;
    return () => explore((explorer) => explorer.methodScores(...question));
  });
  const share = (value: number | null) => percent(value, 0);
  const table = $derived({
    columns: [
      { name: 'Method' },
      { name: 'Later correlation', format: (value: number | null) => fixed(value, 3) },
      { name: 'Turnover', format: share },
      ...(shown.market.sectors ? [{ name: 'Same sector', format: share }] : []),
    ],
    rows: [...Object.values(METHOD_LABELS), 'At random'].map((label, index) => {
      const { later, turnover, sameSector } = query.value?.scores[index] ?? {};
      const figures = [later, turnover, ...(shown.market.sectors ? [sameSector] : [])];
      return [label, ...figures.map((value) => (Number.isFinite(value) ? value! : null))];
    }),
  });
</script>

<div {@attach approach.watch}>
  <Table title="Which method finds better neighbours?" {table}>
    Every stock's five nearest, listed every {LATER_DAYS} days{query.value && ` (${count(query.value.dates, 'date')})`}.
    Later correlation is theirs with the stock over the next {LATER_DAYS} days, with the market removed: an evaluation, on
    days that the list had not seen. Turnover is the share of a list that is gone from the next.
  </Table>
</div>

<style>
  div {
    max-width: 48rem;
  }
  div :global(th.number) {
    white-space: normal;
  }
  div :global(td) {
    white-space: nowrap;
  }
</style>
