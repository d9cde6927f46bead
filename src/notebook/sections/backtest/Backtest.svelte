<script lang="ts">
  import { asSet } from '../../../common/format.ts';
  import { isLongOnlyMarket } from '../../../evaluation/backtest.ts';
  import { periodsAYear } from '../../../evaluation/calendar.ts';
  import { RULE_OPTIONS, ruleOf } from '../../../evaluation/rules.ts';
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

  const marketName = $derived(runs.shown?.run.data.name ?? data.shown!.market.name);
  const trading = $derived(attempt(() => tradingFor(marketName)));
  const rule = $derived(ruleOf(view.trading));
  const free = $derived(rule.charges === 'nothing');
  const periods = $derived(periodsAYear(runs.shown?.run.test.dates ?? data.shown!.market.dates));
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
    String.raw`\text{ASR} = \sqrt{${periods}}\;\frac{\operatorname{mean} R}{\operatorname{sd} R}`,
    String.raw`\text{RMDD} = \max_t \left(1 - \frac{V_t}{\max_{s \le t} V_s}\right)`,
  ]}
/>

<div class="controls">
  <Select label="Rule" options={RULE_OPTIONS} bind:value={view.trading.rule} />
  <Slider
    label="Gate"
    min={0.5}
    max={0.75}
    step={0.005}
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
