<script lang="ts">
  import { asSet } from '../../../common/format.ts';
  import { isLongOnlyMarket } from '../../../evaluation/backtest.ts';
  import { periodsAYear } from '../../../evaluation/calendar.ts';
  import { GATES } from '../../../evaluation/rule-comparison.ts';
  import { RULE_OPTIONS, ruleOf } from '../../../evaluation/rules.ts';
  import { provenance, NO_BACKTEST } from '../../../reporting/wording.ts';
  import type { SavedUpload } from '../../../services/storage.ts';
  import { data } from '../../stores/data.svelte.ts';
  import { runs } from '../../stores/runs.svelte.ts';
  import { uploads } from '../../stores/uploads.svelte.ts';
  import { attempt, tradingFor, view } from '../../stores/view.svelte.ts';
  import RunHeading from '../../widgets/RunHeading.svelte';
  import Equation from '../../widgets/Equation.svelte';
  import NeedsRun from '../../widgets/NeedsRun.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import Select from '../../widgets/Select.svelte';
  import Slider from '../../widgets/Slider.svelte';
  import { targetOf } from '../../../targets/target.ts';
  import { link } from './link.ts';
  import Results from './Results.svelte';

  const idOf = ({ hash, data }: SavedUpload) => `${hash}-${data.hash.slice(0, 16)}`;
  const upload = $derived(uploads.all.find((each) => idOf(each) === link.backtestUpload));
  const forecast = $derived(link.backtestUpload ? upload?.forecast : runs.shown?.run.test);
  const prices = $derived(link.backtestUpload ? upload?.data : runs.shown?.run.data);
  const sources = $derived([
    ['', 'The run on show'] as const,
    ...uploads.all.map(
      (each) => [idOf(each), `${each.label} [${each.hash.slice(0, 6)}], on ${each.data.name}`] as const,
    ),
    ...(link.backtestUpload && !upload ? [[link.backtestUpload, 'An upload that is not here'] as const] : []),
  ]);

  const marketName = $derived(prices?.name ?? data.shown!.market.name);
  const trading = $derived(attempt(() => tradingFor(marketName)));
  const rule = $derived(ruleOf(view.trading));
  const free = $derived(rule.charges === 'nothing');
  const periods = $derived(periodsAYear(forecast?.dates ?? data.shown!.market.dates));
  const longByDefault = $derived(isLongOnlyMarket(marketName));
</script>

<p>
  Would the predictions have made money? The paper buys at the close where P(up) passes a gate, sells short where
  P(down) does, and unwinds everything at the next close, paying a cost c on each sale. Every control here acts at once,
  on the test days. Predictions that you add in Compare can be traded here too.
  {#if forecast && forecast.horizon > 1 && targetOf(forecast).traded}The predictions on show are for {forecast.horizon} days,
    so each close invests 1/{forecast.horizon} of the capital and holds it that long. The market is bought in the same way.{/if}
</p>
<Equation
  parts={[
    String.raw`R_{t+1} = \overline{r}_{\text{long}} - \overline{r}_{\text{short}} - c \cdot \text{legs}`,
    String.raw`\text{ASR} = \sqrt{${periods}}\;\frac{\operatorname{mean} R}{\operatorname{sd} R}`,
    String.raw`\text{RMDD} = \max_t \left(1 - \frac{V_t}{\max_{s \le t} V_s}\right)`,
  ]}
/>

<div class="controls">
  {#if sources.length > 1}
    <Select
      label="Predictions to trade"
      options={sources}
      bind:value={() => link.backtestUpload ?? '', (id) => (link.backtestUpload = id || undefined)}
    />
  {/if}
  <Select label="Rule" options={RULE_OPTIONS} bind:value={view.trading.rule} />
  <Slider
    label="Gate"
    {...GATES}
    text={asSet(view.trading.gate, 3)}
    disabled={!rule.readsGate}
    bind:value={view.trading.gate}
  />
  <Slider
    label="Cost"
    min={0}
    max={50}
    step={0.5}
    text="{view.trading.costBps} bps"
    disabled={free}
    bind:value={view.trading.costBps}
  />
  <div class="ticks">
    <label class="check">
      <input type="checkbox" disabled={free} bind:checked={view.trading.bothSides} /> Buys pay too
    </label>
    <label class="check">
      <input
        type="checkbox"
        checked={view.trading.longOnly ?? longByDefault}
        onchange={({ currentTarget: { checked } }) =>
          (view.trading.longOnly = checked === longByDefault ? undefined : checked)}
      /> Long-only
    </label>
    <label class="check"><input type="checkbox" bind:checked={view.trading.delay} /> One-day delay</label>
  </div>
</div>
<Problem of={trading.problem} />

{#if upload}
  <div class="row">
    <b>{upload.label}</b>
    <span class="soft">on {upload.data.name}, from {upload.forecast.dates[0]} to {upload.forecast.dates.at(-1)}</span>
    <span class={['tag', { warn: upload.data.simulated }]}>{provenance(upload.data)}</span>
  </div>
  {#each upload.notes ?? [] as note (note)}<p class="soft">{note}</p>{/each}
{:else if link.backtestUpload}
  <Notice kind="warning">
    This link names uploaded predictions that this browser does not have. Add the same file in Compare, on the same
    prices.
  </Notice>
{:else if runs.shown}
  <RunHeading saved={runs.shown} />
{:else}
  <NeedsRun />
{/if}
{#key forecast}
  {#if forecast && !targetOf(forecast).traded}<Notice>
      {NO_BACKTEST}
    </Notice>{:else if forecast && prices && trading.value}<Results {forecast} {prices} trading={trading.value} />{/if}
{/key}

<style>
  .ticks {
    display: grid;
    align-self: center;
    font-size: 0.85rem;
  }
  .ticks .check {
    min-height: 1.5rem;
  }
  /* The controls stay at hand beside every figure that they change. */
  @media (min-width: 1200px) and (min-height: 600px) {
    .controls {
      position: sticky;
      top: 0;
      z-index: 4;
      padding-block: 0.5rem;
      box-shadow: 0 0 0 0.4rem var(--paper);
    }
    .controls ~ :global(*),
    .controls ~ :global(* *) {
      scroll-margin-top: 3.5rem;
    }
  }
</style>
