<script lang="ts">
  import { fixed } from '../../../common/format.ts';
  import type { Shown } from '../../stores/data.svelte.ts';
  import { Query } from '../../stores/query.svelte.ts';
  import Table from '../../widgets/Table.svelte';
  import { explore } from '../../stores/explore.ts';
  import { embeddingSettings } from './asked.ts';

  const { shown, stock, day }: { shown: Shown; stock: number; day: number } = $props();
  const { symbols, sectors, dates } = $derived(shown.market);

  const query = new Query(() => {
    const question = [shown.source, embeddingSettings(), stock, day] as const;
    const title = `${symbols[stock]} on ${dates[day]}`;
    return async () => ({ title, nearest: await explore((explorer) => explorer.nearest(...question)) });
  });
  const table = $derived({
    columns: [
      { name: 'Neighbour' },
      ...(sectors ? [{ name: 'Sector' }] : []),
      { name: 'Distance', format: (value: number | null) => fixed(value, 4) },
      { name: 'Correlation', format: (value: number | null) => fixed(value, 2) },
    ],
    rows: (query.value?.nearest ?? []).map((near) => [
      symbols[near.stock],
      ...(sectors ? [sectors[near.stock] ?? ''] : []),
      near.distance,
      near.correlation,
    ]),
  });
</script>

<div>
  <Table title={query.value?.title ?? symbols[stock]} {table} />
  {#if query.value?.nearest.length === 0}
    <p class="soft">
      It has no neighbours on this date: it and at least one other stock need a whole window of returns before the day.
    </p>
  {/if}
</div>

<style>
  div {
    min-height: 15rem;
  }
</style>
