<script lang="ts">
  import type { SweepName } from '../../../analysis/sweep.ts';
  import { summariseSweep, type SweepMetric, type Trial } from '../../../analysis/sweep-summary.ts';
  import { sweepSentence } from '../../../reporting/sweep.ts';
  import { view } from '../../stores/view.svelte.ts';
  import Figure from '../../widgets/Figure.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import { keptChart, quantisationChart, sweepChart, tokenUseChart } from './chart.ts';

  const { trials, name, metric, source }: { trials: Trial[]; name: SweepName; metric: SweepMetric; source: string } =
    $props();
  const summary = $derived(summariseSweep(trials, metric));
  const { luck } = $derived(summary);
  const done = $derived(trials.flatMap(({ run }) => run ?? []));
  const changesTokens = $derived((name === 'k' || name === 'w') && done.some((run) => run.meanSquaredDistance));
</script>

{#if summary.overall.length > 1}
  <Notice>
    <span data-metric="sweep">
      {done.length < trials.length ? 'So far: ' : ''}{sweepSentence(summary, name, metric)}
    </span>
    {#if luck?.best !== undefined}
      {const inUse = $derived(view.settings[name] === luck.best)}
      <button disabled={inUse} onclick={() => (view.settings[name] = luck.best!)}>
        {inUse ? 'In use' : `Adopt ${name} = ${luck.best}`}
      </button>
    {/if}
  </Notice>
{/if}
<Figure
  title="Validation {metric.toUpperCase()} against {name}"
  {source}
  chart={sweepChart(summary, name, metric.toUpperCase())}
>
  {done.length} of {trials.length} runs are done.
  {#if luck}
    The band is how far luck moves a value from the trivial answer, over {luck.overSeeds ? 'days and seeds' : 'days'},
    allowing for the number of values. It narrows where the model nearly always gives that answer.
  {/if}
  The other settings are those of the Train section.
</Figure>
{#if changesTokens}
  <h3>What {name} does change</h3>
  <div class="columns three">
    <Figure title="Quantisation error" {source} chart={quantisationChart(summary, name)}>
      From a training segment to its token.
    </Figure>
    {#if done.some((run) => run.tokenSummary)}
      <Figure title="Tokens in use" {source} chart={tokenUseChart(summary, name)}>
        The solid line is how many equally common tokens would say as much.
      </Figure>
      <Figure title="What a token keeps" {source} chart={keptChart(summary, name)}>
        The share of the variance of each day's return that the token explains.
      </Figure>
    {/if}
  </div>
{/if}
