<script lang="ts">
  import { sum } from '../../../common/arrays.ts';
  import { percent, whole } from '../../../common/format.ts';
  import { regimeOf } from '../../../market/split.ts';
  import { data, type Shown } from '../../stores/data.svelte.ts';
  import { currentSplit } from '../../stores/split.svelte.ts';
  import { pickStock } from '../../stores/stocks.ts';
  import { view } from '../../stores/view.svelte.ts';
  import Figure from '../../widgets/Figure.svelte';
  import NumberField from '../../widgets/NumberField.svelte';
  import StockSelect from '../../widgets/StockSelect.svelte';
  import Slider from '../../widgets/Slider.svelte';
  import Stats from '../../widgets/Stats.svelte';
  import {
    coverageChart,
    overviewOf,
    PARTS,
    priceChart,
    tradedPrices,
    upRateCaption,
    upRateChart,
  } from './overview.ts';
  import PeriodControls from './PeriodControls.svelte';
  import SplitProblem from '../../widgets/SplitProblem.svelte';

  const { shown }: { shown: Shown } = $props();
  const market = $derived(tradedPrices(shown.market));
  const overview = $derived(overviewOf(market));
  const stock = $derived(pickStock(market, view.page.stock));
  const split = $derived(currentSplit().days);

  const upDays = (from: number, to: number) => {
    const [ups, moves] = [overview.byDay.ups, overview.byDay.moves].map((counts) => sum(counts.subarray(from, to)));
    return `${percent(ups / moves)} up days`;
  };
  const stats = $derived([
    {
      label: `${market.dates[0]} to ${market.dates.at(-1)}`,
      value: `${whole(market.symbols.length)} stocks`,
      note: `${whole(market.dates.length)} days, ${upDays(0, Infinity)}`,
    },
    ...(split ? PARTS : []).map(({ name, from, to }) => ({
      label: `${name}, from ${market.dates[split![from]]}`,
      value: `${whole(split![to] - split![from])} days`,
      note: upDays(split![from], split![to]),
    })),
  ]);

  /** A file can hold simulated prices too, but has no signal or seed to change. */
  const isSimulator = $derived(!shown.dataset);
  let signal = $derived(shown.choice.signal);
  const simulate = (change: { signal?: number; marketSeed?: number }) =>
    data.open({ ...shown.choice, signal, ...change });
</script>

<Figure id="prices" title="{market.name}: prices and the split" chart={priceChart(market, overview, stock, split)}>
  {#if market.simulated}Every ticker and price here is invented.{/if}
  {#if isSimulator}
    Stocks move with their sector, volatile days cluster, and there is a crash in early 2020. The planted signal makes a
    stock tend to reverse its last week's move; at 0 there is nothing to find.
  {/if}
  The other lines are scaled to start at the stock's close. The model learns from the training days, its epoch is chosen on
  the validation days, and the test days decide nothing.
</Figure>

<div class="controls">
  <PeriodControls />
  <StockSelect label="Stock" {market} bind:value={view.page.stock} />
  {#if isSimulator}
    <Slider
      label="Planted signal"
      min={0}
      max={1}
      step={0.05}
      text={signal ? signal.toFixed(2) : 'none'}
      bind:value={() => signal, (value) => simulate({ signal: (signal = value) })}
    />
    <NumberField
      label="Market seed"
      bind:value={
        () => shown.choice.marketSeed, (seed) => Number.isInteger(seed) && seed! >= 0 && simulate({ marketSeed: seed })
      }
    />
  {/if}
</div>
<SplitProblem />
{#if regimeOf(view.settings) === 'recent'}
  <p class="soft">The test dates of this regime are our assumption: our copy of the paper lacks its table of them.</p>
{/if}

<Stats {stats} />
<div class="columns">
  <Figure
    title="Up days by stock"
    chart={upRateChart(market, overview, stock)}
    onPick={({ customdata }) => (view.page.stock = market.symbols[customdata as number])}
  >
    {upRateCaption(overview)}
  </Figure>
  <Figure title="Gaps and late listings" chart={coverageChart(market, overview)}>
    Stocks that have a close on a day and on the day before. A gap is never filled from later prices, scored or traded.
  </Figure>
</div>
