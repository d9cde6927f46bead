<script lang="ts">
  import { sum } from '../../../common/arrays.ts';
  import { estimateWork } from '../../../experiment/estimate.ts';
  import { modelOf, MODEL_NAMES } from '../../../models/catalogue.ts';
  import SplitProblem from '../../widgets/SplitProblem.svelte';
  import { data } from '../../stores/data.svelte.ts';
  import { pool } from '../../jobs/pool.svelte.ts';
  import { queue } from '../../jobs/queue.svelte.ts';
  import { runs } from '../../stores/runs.svelte.ts';
  import { currentSplit } from '../../stores/split.svelte.ts';
  import { attempt, view } from '../../stores/view.svelte.ts';
  import Equation from '../../widgets/Equation.svelte';
  import Estimate from '../../widgets/Estimate.svelte';
  import Figure from '../../widgets/Figure.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import NumberField from '../../widgets/NumberField.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import RecipeSelect from '../../widgets/RecipeSelect.svelte';
  import Select from '../../widgets/Select.svelte';
  import TargetSelect from '../../widgets/TargetSelect.svelte';
  import { lossChart } from './loss-chart.ts';
  import Queue from '../../widgets/Queue.svelte';
  import Results from './Results.svelte';
  import RunHeading from '../../widgets/RunHeading.svelte';
  import SavedRuns from './SavedRuns.svelte';
  import SettingsForm from './SettingsForm.svelte';
  import { plannedRuns, resumeRuns, startRuns } from '../../jobs/start.ts';
  import { targetOf } from '../../../targets/target.ts';

  const entry = $derived(modelOf(view.settings.model));
  const walksForward = $derived(!!(view.settings.refitMonths || view.settings.trainMonths));
  let walkForwardOpen = $state(false);
  $effect(() => {
    if (walksForward) walkForwardOpen = true;
  });
  const plan = $derived(attempt(plannedRuns));
  const target = $derived(plan.value && targetOf(plan.value[0]));
  const work = $derived(
    attempt(() => sum(plan.value!.map((settings) => estimateWork(data.shown!.market, settings)))).value,
  );

  // Once a run is on show the link names it, so that it stays when the data or settings change.
  $effect(() => {
    if (runs.shown) view.page.run ??= runs.shown.id;
  });

  /** The runs that were started or resumed here. Until they end, their curves replace the older results. */
  const started = $derived(queue.active.filter((job) => job.onDone));
  const live = $derived(started.find((job) => job.status === 'running'));
  const curves = $derived(live?.progress && 'losses' in live.progress ? live.progress : undefined);
</script>

<p>
  The network reads each stock's last L tokens beside their contexts. It attends along time while learning to forecast
  the next token, then across all the stocks of the day, and ends in a probability for the target. The paper's recipe
  takes 200 epochs; our fast one makes a single pass over a sample of the stock-days.
</p>
<Equation
  parts={[
    String.raw`h_i = \operatorname{Attention}_{\text{time}}\big([z_i \,\Vert\, g_i]_{t-L+1:t}\big)`,
    String.raw`\hat y = \operatorname{Attention}_{\text{stocks}}(h_1, \dots, h_N)`,
    String.raw`\mathcal L = \mathcal L_{\text{time}} + \lambda\, \mathcal L_{\text{stock}}`,
  ]}
/>

<div id="start" class="controls">
  <Select
    label="Model"
    options={MODEL_NAMES.map((name) => [name, modelOf(name).label] as const)}
    bind:value={view.settings.model}
  />
  <TargetSelect />
  {#if entry.seeded}
    <RecipeSelect />
    <Select label="Seeds" options={[...new Set([1, 2, 3, 5, 10, view.page.seeds])]} bind:value={view.page.seeds} />
  {/if}
  <Select
    label="Backend"
    options={[
      ['auto', 'Automatic'],
      ['wasm', 'Wasm'],
      ['webgpu', 'WebGPU'],
    ]}
    bind:value={view.page.backend}
  />
  <button class="primary" disabled={work === undefined || !!pool.problem} onclick={startRuns}>Train</button>
  <Estimate {work} />
</div>
<p class="soft">
  {entry.label}: {entry.about.replace(/^[A-Z](?=[a-z ])/, (first) => first.toLowerCase())}.
  {#if target}It predicts whether a stock {target.event}.{/if}
  {#if pool.backend}<span data-backend={pool.backend.name}>
      It runs on {pool.backend.device}. {pool.backend.reason}
    </span>{/if}
</p>
<details>
  <summary>All settings</summary>
  <SettingsForm />
</details>
<details bind:open={walkForwardOpen}>
  <summary>Walk forward</summary>
  <div class="controls">
    <NumberField label="Refit every, months" placeholder="never" bind:value={view.settings.refitMonths} />
    <NumberField label="Rolling window, months" placeholder="growing" bind:value={view.settings.trainMonths} />
    <p class="soft">
      The codebook and the model are fitted afresh as the test period goes by, each time on earlier days alone, and
      their predictions are joined into one result. Set a long test period in the Data section.
    </p>
  </div>
</details>
<SplitProblem />
<Problem
  of={pool.problem ?? (plan.problem?.message === currentSplit().problem?.toString() ? undefined : plan.problem)}
/>

<Queue resume={resumeRuns} />
<div id="results" class="stack">
  {#if started.length}
    <Figure title="Loss so far" chart={curves && lossChart(curves, curves.epochs)}>
      {(live ?? started[0]).saved.label}
    </Figure>
  {:else if runs.shown}
    <RunHeading saved={runs.shown} />
    <Results saved={runs.shown} />
    {const { device, reason } = $derived(runs.shown.run.backend)}
    <p class="soft">This run was computed on {device}. {reason}</p>
  {:else if runs.missingNote}
    <Notice kind="warning">{runs.missingNote}</Notice>
  {/if}
</div>
<SavedRuns />
