<script lang="ts">
  import { range, sum } from '../../../common/arrays.ts';
  import { fixed } from '../../../common/format.ts';
  import { estimateWork } from '../../../experiment/estimate.ts';
  import { parseSettings } from '../../../experiment/settings.ts';
  import { summariseSweep, SWEEP_NAMES, SWEEPS } from '../../../analysis/sweep.ts';
  import { describeSettings, provenanceOfAll } from '../../../reporting/wording.ts';
  import { readsSetting } from '../../../models/catalogue.ts';
  import { chosenMarkets } from '../../stores/markets.svelte.ts';
  import { queue } from '../../jobs/queue.svelte.ts';
  import type { RunRequest } from '../../../services/storage.ts';
  import { runs } from '../../stores/runs.svelte.ts';
  import { attempt, view } from '../../stores/view.svelte.ts';
  import Queue from '../../widgets/Queue.svelte';
  import Equation from '../../widgets/Equation.svelte';
  import Estimate from '../../widgets/Estimate.svelte';
  import ExportGrid from '../../widgets/ExportGrid.svelte';
  import Figure from '../../widgets/Figure.svelte';
  import MarketPicker from '../../widgets/MarketPicker.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import Select from '../../widgets/Select.svelte';
  import { sweepChart } from './chart.ts';
  import { link } from './link.ts';

  const markets = chosenMarkets();
  const name = $derived(link.sweep);
  const metric = $derived(link.sweepMetric.toUpperCase());

  /** Ordered by seed, so that the first runs to finish draw a whole curve. */
  const plan = $derived(
    attempt(() => {
      const model = readsSetting(view.settings.model, 'k') ? view.settings.model : 'craft';
      return range(0, link.sweepSeeds).flatMap((seed) =>
        (markets.value ?? []).flatMap((market) =>
          SWEEPS[name].values.map((value) => {
            const settings = parseSettings({ ...view.settings, model, seed, [name]: value });
            return { market, value, settings, work: estimateWork(market, settings) };
          }),
        ),
      );
    }),
  );
  const trials = $derived(
    (plan.value ?? []).map((trial) => ({
      ...trial,
      validation: runs.find(trial.market, trial.settings)?.run.validation,
    })),
  );
  const missing = $derived(trials.filter(({ validation }) => !validation));
  const summary = $derived(
    summariseSweep(
      trials.map((trial) => ({ ...trial, market: trial.market.label })),
      link.sweepMetric,
    ),
  );
  const stored = $derived(runs.all.filter(({ purpose }) => purpose === 'sweep'));

  const requestOf = ({ market, settings }: (typeof trials)[number]): RunRequest => ({
    label: `${market.label}: ${describeSettings(settings)}`,
    purpose: 'sweep',
    data: market.choice,
    settings,
  });
  const start = () => queue.add(missing.map(requestOf));
</script>

<p>
  Too few tokens blur real shapes together, and too many keep the noise. The paper picks k by the mean validation
  accuracy over seeds and markets, and so does this panel, for k or any other setting. It never shows a test score,
  because choosing by one would spoil the test.
</p>
<Equation
  parts={[
    String.raw`k^\star = \operatorname*{arg\,max}_k \; \operatorname*{mean}_{\text{markets}} \; \operatorname*{mean}_{\text{seeds}} \; \text{ACC}_{\text{validation}}(k)`,
  ]}
/>

<div class="controls">
  <Select
    label="Setting to vary"
    options={SWEEP_NAMES.map((each) => [each, SWEEPS[each].label] as const)}
    bind:value={link.sweep}
  />
  <Select
    label="Score"
    options={[
      ['acc', 'ACC'],
      ['mcc', 'MCC'],
    ]}
    bind:value={link.sweepMetric}
  />
  <Select
    label="Seeds for each value"
    options={[...new Set([1, 2, 3, 5, link.sweepSeeds])]}
    bind:value={link.sweepSeeds}
  />
  <MarketPicker />
  <button class="primary" disabled={!missing.length || !runs.loaded} onclick={start}>
    {missing.length ? `Run the sweep (${missing.length} runs)` : 'Run the sweep'}
  </button>
  <Estimate work={sum(missing.map(({ work }) => work))} />
  <ExportGrid orders={trials.map(requestOf)} />
</div>
<Problem of={markets.problem ?? plan.problem} />
<Queue jobs={queue.jobs.filter((job) => job.saved.purpose === 'sweep')} />

{#if trials.length > missing.length}
  <Figure
    title="Validation {metric} against {name}"
    source={provenanceOfAll(markets.value!)}
    chart={sweepChart(summary, name, metric)}
  >
    {trials.length - missing.length} of {trials.length} runs are done. A band is one standard deviation over seeds; where
    the bands overlap, the choice is mostly chance. The other settings are those of the Train section.
  </Figure>
{/if}
{#if summary.choice}
  {const { value, mean } = $derived(summary.choice)}
  <Notice>
    <span>
      The best {missing.length ? 'so far ' : ''}is <b>{name} = {value}</b>, with a mean validation {metric} of
      <span data-metric="sweep">{fixed(mean, 4)}</span>.
    </span>
    <button disabled={view.settings[name] === value} onclick={() => (view.settings[name] = value)}>
      {view.settings[name] === value ? 'In use' : `Adopt ${name} = ${value}`}
    </button>
  </Notice>
{/if}
{#if stored.length}
  <div>
    <button
      class="quiet"
      onclick={() =>
        confirm(`Delete all ${stored.length} runs that sweeps have made?`) &&
        stored.forEach(({ id }) => runs.remove(id))}
    >
      Delete the sweeps' runs
    </button>
  </div>
{/if}
