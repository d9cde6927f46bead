<script lang="ts">
  import { onDestroy } from 'svelte';
  import { fixed } from '../../../common/format.ts';
  import type { Audit } from '../../../analysis/audit.ts';
  import { estimateWork } from '../../../experiment/estimate.ts';
  import { essential, parseSettings } from '../../../experiment/settings.ts';
  import { describeSettings } from '../../../reporting/wording.ts';
  import { modelOf, MODEL_NAMES } from '../../../models/catalogue.ts';
  import { askAnalyst } from '../../jobs/analyst.ts';
  import { queryWhileNear } from '../../stores/near.svelte.ts';
  import { data } from '../../stores/data.svelte.ts';
  import { pool } from '../../jobs/pool.svelte.ts';
  import { pickDay } from '../../stores/stocks.ts';
  import { attempt, view } from '../../stores/view.svelte.ts';
  import Equation from '../../widgets/Equation.svelte';
  import Estimate from '../../widgets/Estimate.svelte';
  import Figure from '../../widgets/Figure.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import Select from '../../widgets/Select.svelte';
  import Slider from '../../widgets/Slider.svelte';
  import Stats, { type Stat } from '../../widgets/Stats.svelte';
  import { targetOf } from '../../../targets/target.ts';
  import { Auditor, passesOf } from './auditor.svelte.ts';
  import { auditChart } from './chart.ts';
  import { link } from './link.ts';

  const auditor = new Auditor();
  onDestroy(() => auditor.stop());

  const { market, source } = $derived(data.shown!);
  const leaky = $derived(link.auditLeaky);
  const plan = $derived(
    attempt(() => {
      const settings = essential(parseSettings({ ...view.settings, model: leaky ? 'ma-lstm' : link.auditModel }));
      return { settings, work: passesOf(leaky) * estimateWork(market, settings) };
    }),
  );
  const allowed = queryWhileNear('audit', () => {
    const [settings, { dates }] = [plan.value?.settings, market];
    return settings && (() => askAnalyst([], [], (analyst) => analyst.auditableDates({ dates }, settings)));
  });
  const span = $derived(allowed.value?.map((date) => pickDay(market.dates, date)));
  const day = $derived.by(() => {
    const [[first, last], { auditDate }] = [span ?? [0, 0], link];
    return auditDate ? Math.min(last, pickDay(market.dates, auditDate, first)) : (first + last) >> 1;
  });
  const asked = $derived(plan.value && span && { settings: plan.value.settings, date: market.dates[day], leaky });

  function statsOf({ before, after, acc, baselineAcc, honestAcc, ...choice }: Audit): Stat[] {
    const change = (value: number) => (value ? value.toPrecision(2) : '0');
    return [
      {
        label: 'Moved before the bend',
        value: change(before),
        note: 'It must be exactly 0',
        metric: 'audit-before',
      },
      {
        label: 'Moved after it',
        value: change(after),
        note: `The largest change in ${targetOf(choice).probability}`,
        metric: 'audit-after',
      },
      {
        label: honestAcc === null ? 'ACC' : 'ACC with the leak',
        value: fixed(acc, 3),
        note: `On the unbent prices, where the commoner label scores ${fixed(baselineAcc, 3)}`,
      },
      ...(honestAcc === null
        ? []
        : [{ label: 'ACC without it', value: fixed(honestAcc, 3), note: 'With a trailing average' }]),
    ];
  }
</script>

<p>
  The easiest way to predict tomorrow is to read it by mistake. The audit multiplies every price after a day that you
  choose by a random walk (it “bends” them), runs the whole pipeline again from scratch, and checks that no prediction
  made by that day's close has moved. To see it fail, try the leaky smoother: a centred moving average, which reads two
  days ahead.
</p>
<Equation
  parts={[
    String.raw`\tilde C_{i,t} = C_{i,t} \cdot \exp \sum_{T < s \le t} \varepsilon_{i,s}`,
    String.raw`\text{pass} \iff \max_{i,\; t \le T} \big|\, \hat p_{i,t}(\tilde C) - \hat p_{i,t}(C) \,\big| = 0`,
  ]}
/>

<div class="controls">
  {#if !leaky}
    <Select
      label="What to audit"
      options={MODEL_NAMES.map((name) => [name, modelOf(name).label] as const)}
      bind:value={link.auditModel}
    />
  {/if}
  <Slider
    label="Bend after"
    wide
    min={span?.[0] ?? 0}
    max={span?.[1] ?? 0}
    text={span ? market.dates[day] : ''}
    disabled={!span}
    bind:value={() => day, (picked) => (link.auditDate = market.dates[picked])}
  />
  <label class="check"><input type="checkbox" bind:checked={link.auditLeaky} /> Use the leaky smoother</label>
  <button
    class="primary"
    disabled={!asked || !!auditor.progress || !!pool.problem}
    onclick={() => auditor.start(source, asked!)}
  >
    Run the audit
  </button>
  <Estimate work={plan.value?.work} />
</div>
<Problem of={plan.problem ?? allowed.problem ?? auditor.problem ?? pool.problem} />

{#if auditor.progress}
  <Notice>
    <progress value={auditor.progress.done} aria-label="Audit"></progress>
    {auditor.progress.text}
    <button onclick={() => auditor.stop()}>Stop</button>
  </Notice>
{:else if auditor.result}
  {const { audit, asked: made } = $derived(auditor.result)}
  <p class="verdict" role="status">
    <span class={['tag', audit.passed ? 'good' : 'bad']}>{audit.passed ? 'passed' : 'failed'}</span>
    <span data-sentence>{audit.sentence}</span>
  </p>
  {#if JSON.stringify(made) !== JSON.stringify(asked)}
    <Notice kind="warning">The controls have changed since this audit. Run it again to bring it up to date.</Notice>
  {/if}
  <Stats stats={statsOf(audit)} />
  <Figure title="How far each day's predictions moved" chart={auditChart(audit)}>
    The prices were changed in the shaded days. The audit passes only if no prediction before them changed. The run: {describeSettings(
      made.settings,
    )}{made.leaky ? ', with its average centred' : ''}. Its settings are those of the Train section, and it is not
    saved.
  </Figure>
{/if}

<style>
  .verdict {
    font: 1.15rem/1.45 var(--serif);
  }
  .tag {
    font-size: 0.85rem;
    font-weight: 600;
  }
</style>
