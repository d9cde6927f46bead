<script lang="ts">
  import { messageOf } from '../../../common/errors.ts';
  import { percent, whole } from '../../../common/format.ts';
  import { NULL_MARKET, type FalseAlarms } from '../../../evaluation/false-alarms.ts';
  import Figure from '../../widgets/Figure.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import Select from '../../widgets/Select.svelte';
  import Slider from '../../widgets/Slider.svelte';
  import { falseAlarmChart } from './charts.ts';
  import { askOwnAnalyst } from '../../jobs/analyst.ts';

  const BETS = { reversal: 'reversal', momentum: 'momentum', unrelated: 'an unrelated market' };

  let { calls, correlation } = $state(NULL_MARKET);
  let busy = $state(false);
  let problem = $state<string>();
  let result = $state.raw<FalseAlarms>();

  async function simulate() {
    [busy, problem] = [true, undefined];
    try {
      result = await askOwnAnalyst((analyst) => analyst.falseAlarms({ calls, correlation }));
    } catch (error) {
      problem = messageOf(error);
    }
    busy = false;
  }
</script>

<h3>Can the tests be trusted?</h3>
<p>
  Nothing can predict a random walk, so a test at the 5% level should find skill in one trial of twenty. The paper's
  pooled test treats every stock-day as fresh evidence, though the stocks of a day move together.
</p>
<div class="controls">
  <Slider label="Correlation" min={0} max={0.9} step={0.05} text={correlation.toFixed(2)} bind:value={correlation} />
  <Select label="The models bet on" options={Object.entries(BETS) as [typeof calls, string][]} bind:value={calls} />
  <button disabled={busy} onclick={simulate}>Count false alarms</button>
  {#if busy}<span class="check"><progress aria-label="Simulating"></progress></span>{/if}
</div>
<Problem of={problem} />
{#if result}
  {const { market, rates } = $derived(result)}
  <Figure title="False alarms on random walks" source="simulated prices" chart={falseAlarmChart(result)}>
    The pooled Pesaran–Timmermann test finds skill in {percent(rates.pooled)} of the trials, and the day-block bootstrap in
    {percent(rates.bootstrapSkill)}. The grey band is where a true 5% would fall. There are {whole(market.trials)}
    trials of {market.stocks} stocks over {market.days} days, with a correlation of {market.correlation.toFixed(2)} and two
    models that bet on {BETS[market.calls]}.
  </Figure>
{/if}
