<!-- One day's correlations, their spectrum, and the weights of the context. -->
<script lang="ts">
  import { fixed } from '../../../common/format.ts';
  import type { Shown } from '../../stores/data.svelte.ts';
  import { explore } from '../../stores/explore.ts';
  import { Query } from '../../stores/query.svelte.ts';
  import { view } from '../../stores/view.svelte.ts';
  import Figure from '../../widgets/Figure.svelte';
  import Select from '../../widgets/Select.svelte';
  import Slider from '../../widgets/Slider.svelte';
  import { METHOD_LABELS, type MethodName } from '../../../analysis/neighbours/names.ts';
  import { methodSettings } from './asked.svelte.ts';
  import { effectiveChart, heatChart, spectrumChart } from './charts.ts';
  import { link } from './link.ts';

  const { shown, picked, day }: { shown: Shown; picked: number[]; day?: number } = $props();
  const { market, source } = $derived(shown);
  const isPaper = $derived(link.method === 'paper');

  const structure = new Query(() => {
    if (day === undefined) return;
    const question = [source, methodSettings(), picked, day] as const;
    return async () => {
      const found = await explore((explorer) => explorer.structure(...question));
      return found && { ...found, rank: question[1].rank, date: market.dates[question[3]] };
    };
  });
  const effective = new Query(() => {
    if (day === undefined) return;
    const question = [source, methodSettings(), day, isPaper ? view.settings.tau : undefined] as const;
    return () => explore((explorer) => explorer.effective(...question));
  });
  const found = $derived(structure.value);
</script>

<div class="columns">
  <Figure
    title="Correlations{found ? ` on ${found.date}` : ''}"
    height={480}
    chart={found && ((width) => heatChart(market, found, width))}
  >
    Of daily returns over the window{isPaper ? '' : ', with the market removed'}, for your two stocks and those nearest
    to each.
  </Figure>
  <div id="temperature" class="stack">
    <Figure title="Spectrum" height={190} chart={found && spectrumChart(found, found.rank)}>
      {#if found}
        {const above = $derived(found.spectrum.filter((share) => share > found.noiseEdge).length)}
        Above the noise edge, which uncorrelated returns would reach:
        {above === found.spectrum.length ? 'all' : ''} <b data-metric="above-noise">{above}</b> of these.
        {#if found.rank}The {found.rank} coloured ones make up the embedding, each with equal weight.{/if}
      {/if}
    </Figure>
    <Figure
      title="Effective number of neighbours"
      height={190}
      chart={effective.value && effectiveChart(effective.value)}
    >
      {#if effective.value}
        {const { byTau, count, members } = $derived(effective.value)}
        {byTau ? `At τ = ${byTau.tau} a` : 'A'} stock draws on <b data-metric="effective">{fixed(count, 1)}</b> of {members}
        stocks, by 1/Σα².
        {#if byTau && count > 0.9 * members}So its context is in effect the market's mean. The paper uses τ = 1.{/if}
      {/if}
    </Figure>
    <div class="controls">
      {#if isPaper}
        <Slider
          wide
          label="Temperature, τ"
          min={-3}
          max={0.5}
          step={0.05}
          text={String(view.settings.tau)}
          bind:value={
            () => Math.log10(view.settings.tau), (power) => (view.settings.tau = Number((10 ** power).toPrecision(2)))
          }
        />
      {/if}
      <Select
        label="CRAFT's context"
        options={Object.entries(METHOD_LABELS) as [MethodName, string][]}
        bind:value={view.settings.context}
      />
    </div>
  </div>
</div>
