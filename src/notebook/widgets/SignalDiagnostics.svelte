<!-- How well a score ranks each day's stocks, whatever rule trades it. -->
<script lang="ts">
  import { fixed, percent } from '../../common/format.ts';
  import type { SignalDiagnostics } from '../../evaluation/signal.ts';
  import { signalSentence } from '../../reporting/signal.ts';
  import { targetOf } from '../../targets/target.ts';
  import { decayChart, quantileChart, rankIcChart, sectorChart } from '../charts/signal.ts';
  import Figure from './Figure.svelte';

  const { signal, source, tries }: { signal: SignalDiagnostics; source?: string; tries?: number } = $props();
  const { ic, spread, beta, horizon, sectors } = $derived(signal);
  const { traded, outcome } = $derived(targetOf(signal));
</script>

<p data-metric="rankIc">
  {signalSentence(signal, tries)}
  {#if traded && spread.mean !== null}
    Buying the top fifth and selling the bottom fifth makes {percent(spread.mean, 3)}
    {horizon > 1 ? `in ${horizon} days` : 'a day'} before costs (t = {fixed(spread.t, 1)}), with a beta of
    {fixed(beta, 2)}.
  {/if}
</p>
{#if ic.days}
  <div class={['columns', { three: traded && !sectors.length }]}>
    <Figure title="{traded ? 'Returns' : 'Outcomes'} by quantile" {source} chart={quantileChart(signal)}>
      With skill, the bars climb from left to right. Whiskers are two standard errors.
    </Figure>
    <Figure title="Rank IC through time" {source} chart={rankIcChart(signal)}>
      Spearman's correlation of a day's scores with the {outcome} that followed.
    </Figure>
    {#if traded}<Figure title="Decay of the rank IC" {source} chart={decayChart(signal)}>
        Against each later day's return on its own. By luck, about one whisker in 20 clears 0.
      </Figure>{/if}
    {#if sectors.length}
      <Figure title="Sector exposure" {source} chart={sectorChart(signal)}>
        A sector's share of the top fifth, less its share of the bottom fifth.
      </Figure>
    {/if}
  </div>
{/if}
