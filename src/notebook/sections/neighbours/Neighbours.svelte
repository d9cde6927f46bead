<script lang="ts">
  import { STEADY_DAYS } from '../../../features/steady.ts';
  import { data } from '../../stores/data.svelte.ts';
  import { pickDay, pickStock } from '../../stores/stocks.ts';
  import { view } from '../../stores/view.svelte.ts';
  import DateField from '../../widgets/DateField.svelte';
  import Equation from '../../widgets/Equation.svelte';
  import NumberField from '../../widgets/NumberField.svelte';
  import StockSelect from '../../widgets/StockSelect.svelte';
  import Methods from './Methods.svelte';
  import MethodSwitch from './MethodSwitch.svelte';
  import Moving from './Moving.svelte';
  import Nearest from './Nearest.svelte';
  import Shifts from './Shifts.svelte';
  import { link } from './link.ts';

  const shown = data.shown!;
  const { dates } = shown.market;

  const a = $derived(pickStock(shown.market, link.stockA));
  const b = $derived(pickStock(shown.market, link.stockB, 1));
  const picked = $derived([a, b]);

  /** The paper's two dates where the prices cover them, and otherwise the middle and the end. */
  const covered = dates[Math.min(dates.length - 1, 70)] <= '2021-12-31' && dates.at(-1)! > '2022';
  const dateA = $derived(
    link.dateA ?? (covered ? '2021-12-31' : dates[Math.min(dates.length - 1, (dates.length + 70) >> 1)]),
  );
  const dateB = $derived(link.dateB ?? dates[covered ? pickDay(dates, '2024-12-31') : dates.length - 1]);
  const days = $derived([dateA, dateB].map((date) => pickDay(dates, date)));
</script>

{#if link.method === 'paper'}
  <p>
    Each day, CRAFT takes the correlations of the last {view.settings.window} daily returns and places every stock by its
    row in the top {view.settings.rank}
    singular vectors. Stocks that have been moving together land close by. A stock's global context is the mean of everyone's
    tokens, weighted by closeness.
  </p>
  <Equation
    parts={[
      String.raw`R_t = U \Sigma U^\top,\quad e_i = U_{i,\,1:r}`,
      String.raw`\alpha_{ij} = \operatorname*{softmax}_j\left(-\frac{\lVert e_i - e_j \rVert^2}{\tau}\right)`,
      String.raw`g_i = \sum_j \alpha_{ij}\, z_j`,
    ]}
  />
{:else}
  <p>
    The steady method is ours, not the paper's. It takes the last {STEADY_DAYS.most} daily returns, removes the market from
    each stock's, and limits the largest moves. Neighbours are the stocks most correlated in what is left. As CRAFT's context,
    a stock's ten nearest are weighted by the square of that correlation.
  </p>
  <Equation
    parts={[
      String.raw`\rho_{ij} = \operatorname{corr}(r_i - \beta_i m,\; r_j - \beta_j m)`,
      String.raw`d_{ij} = \sqrt{2 - 2\rho_{ij}}`,
      String.raw`\alpha_{ij} \propto \rho_{ij}^2`,
    ]}
  />
{/if}

<div class="controls">
  <MethodSwitch />
  <StockSelect label="First stock" market={shown.market} bind:value={link.stockA} />
  <StockSelect label="Second stock" market={shown.market} which={1} bind:value={link.stockB} />
  <DateField label="First date" bind:value={() => dateA, (date) => (link.dateA = date)} />
  <DateField label="Second date" bind:value={() => dateB, (date) => (link.dateB = date)} />
  {#if link.method === 'paper'}
    <NumberField label="Window, days" bind:value={view.settings.window} />
    <NumberField label="Vectors, r" bind:value={view.settings.rank} />
  {/if}
</div>

<Nearest {shown} {picked} {days} />
<Methods {shown} />
<Moving {shown} {picked} start={days[0]}><Shifts {shown} {picked} {days} /></Moving>
