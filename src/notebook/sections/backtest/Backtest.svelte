<script lang="ts">
  import { isLongOnlyMarket } from '../../../evaluation/backtest.ts';
  import { data } from '../../stores/data.svelte.ts';
  import { runs } from '../../stores/runs.svelte.ts';
  import { attempt, tradingFor, view } from '../../stores/view.svelte.ts';
  import RunHeading from '../../widgets/RunHeading.svelte';
  import Equation from '../../widgets/Equation.svelte';
  import NeedsRun from '../../widgets/NeedsRun.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import Select from '../../widgets/Select.svelte';
  import Slider from '../../widgets/Slider.svelte';
  import Outcome from './Outcome.svelte';

  const RULES = [
    ['gate', "The paper's: a gate"],
    ['sign', "The released code's: every stock"],
    ['rank', 'Ours: top and bottom fifths'],
  ] as const;

  const marketName = $derived(runs.shown?.run.data.name ?? data.shown!.market.name);
  const trading = $derived(attempt(() => tradingFor(marketName)));
  const free = $derived(view.trading.rule === 'sign');
  const longByDefault = $derived(isLongOnlyMarket(marketName));
</script>

<p>
  Would the predictions have made money? The paper buys at the close where P(up) passes a gate, sells short where
  P(down) does, and unwinds everything at the next close, paying a cost c on each sale. Every control here acts at once,
  on the test days.
</p>
<Equation
  parts={[
    String.raw`R_{t+1} = \overline{r}_{\text{long}} - \overline{r}_{\text{short}} - c \cdot \text{legs}`,
    String.raw`\text{ASR} = \sqrt{252}\;\frac{\operatorname{mean} R}{\operatorname{sd} R}`,
    String.raw`\text{RMDD} = \max_t \left(1 - \frac{V_t}{\max_{s \le t} V_s}\right)`,
  ]}
/>

<div class="controls">
  <Select label="Rule" options={RULES} bind:value={view.trading.rule} />
  <Slider
    label="Gate"
    min={0.5}
    max={0.75}
    step={0.005}
    text={view.trading.gate.toFixed(3)}
    disabled={view.trading.rule !== 'gate'}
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

{#if !runs.shown}
  <NeedsRun />
{:else if trading.value}
  <RunHeading saved={runs.shown} />
  <Outcome run={runs.shown.run} trading={trading.value} />
{/if}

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
