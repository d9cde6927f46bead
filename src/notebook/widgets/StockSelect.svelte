<script lang="ts">
  import type { Market } from '../../market/market.ts';
  import { pickStock } from '../stores/stocks.ts';
  import Notice from './Notice.svelte';
  import Select from './Select.svelte';

  interface Props {
    label: string;
    market: Pick<Market, 'symbols' | 'simulated'>;
    /** The symbol that was asked for, which the market may lack. */
    value: string | undefined;
    /** Which of the two default stocks to show otherwise. */
    which?: 0 | 1;
  }
  let { label, market, value = $bindable(), which }: Props = $props();
  const shown = $derived(market.symbols[pickStock(market, value, which)]);
</script>

<Select {label} options={market.symbols} bind:value={() => shown, (symbol) => (value = symbol)} />
{#if value !== undefined && value !== shown}
  <Notice kind="warning">
    {value.slice(0, 40)} is not in these prices, so {shown} is shown.
    <button class="quiet" onclick={() => (value = shown)}>Keep {shown}</button>
  </Notice>
{/if}
