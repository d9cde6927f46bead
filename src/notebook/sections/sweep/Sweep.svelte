<script lang="ts">
  import { groupBy, range, sum } from '../../../common/arrays.ts';
  import { estimateWork } from '../../../experiment/estimate.ts';
  import { identitiesOf, identityOf } from '../../../experiment/key.ts';
  import { earlierMethodNote, METHOD } from '../../../experiment/method.ts';
  import { parseSettings } from '../../../experiment/settings.ts';
  import { SWEEP_NAMES, SWEEPS } from '../../../analysis/sweep.ts';
  import { describeSettings, provenanceOfAll } from '../../../reporting/wording.ts';
  import { modelOf, runReads } from '../../../models/catalogue.ts';
  import { chosenMarkets } from '../../stores/markets.svelte.ts';
  import { queue } from '../../jobs/queue.svelte.ts';
  import type { RunRequest } from '../../../services/storage.ts';
  import { runs } from '../../stores/runs.svelte.ts';
  import { attempt, view } from '../../stores/view.svelte.ts';
  import Queue from '../../widgets/Queue.svelte';
  import Equation from '../../widgets/Equation.svelte';
  import Estimate from '../../widgets/Estimate.svelte';
  import ExportGrid from '../../widgets/ExportGrid.svelte';
  import MarketPicker from '../../widgets/MarketPicker.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import Select from '../../widgets/Select.svelte';
  import Findings from './Findings.svelte';
  import { link } from './link.ts';

  const markets = chosenMarkets();
  const name = $derived(link.sweep);
  const model = $derived(modelOf(view.settings.model));
  const isRead = $derived(runReads(view.settings, name));

  /** Ordered by seed, so that the first runs to finish draw a whole curve. */
  const plan = $derived(
    attempt(() =>
      range(0, !isRead ? 0 : model.seeded ? link.sweepSeeds : 1).flatMap((seed) =>
        (markets.value ?? []).flatMap((market) =>
          SWEEPS[name].values.map((value) => {
            const settings = parseSettings({ ...view.settings, seed, [name]: value });
            return { market, value, settings, work: estimateWork(market, settings) };
          }),
        ),
      ),
    ),
  );
  const byIdentity = $derived(groupBy(runs.all.toReversed(), ({ run }) => identitiesOf(run).own));
  const trialsBy = (method: number) =>
    (plan.value ?? []).map((trial) => {
      const found = byIdentity.get(identityOf(trial.market, trial.settings, method))?.map(({ run }) => run);
      return { ...trial, run: found?.find((run) => run.validationDays) ?? found?.[0] };
    });
  const trials = $derived(trialsBy(METHOD));
  /** With those that were stored without their validation days. */
  const missing = $derived(trials.filter(({ run }) => !run?.validationDays));
  /** An earlier method's sweep is shown until today's has a run. */
  const shown = $derived(
    range(0, METHOD)
      .map((back) => trialsBy(METHOD - back))
      .find((some) => some.some(({ run }) => run)),
  );
  const methodNote = $derived(shown?.map(({ run, market }) => run && earlierMethodNote(run, market)).find(Boolean));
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
  accuracy over seeds and markets. This panel does that for k or any other setting, but names a value only if it leads
  by more than luck. It never shows a test score, because choosing by one would spoil the test.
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

{#if !isRead}
  <Notice>
    {model.label} does not read {name}, so there is nothing to sweep.
    <button onclick={() => (view.settings.model = 'craft')}>Choose CRAFT</button>
  </Notice>
{/if}
{#if methodNote}<Notice kind="warning">{methodNote.replace('This run is', 'These runs are')}</Notice>{/if}
{#if shown}
  <Findings
    trials={shown.map((trial) => ({ ...trial, market: trial.market.label }))}
    {name}
    metric={link.sweepMetric}
    source={provenanceOfAll(markets.value!)}
  />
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
