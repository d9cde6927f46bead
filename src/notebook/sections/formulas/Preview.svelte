<!-- One formula's figures on the training and validation days, and the ways to test it. -->
<script lang="ts">
  import type { Remote } from 'comlink';
  import { fixed } from '../../../common/format.ts';
  import { count } from '../../../common/words.ts';
  import { upperQuantile } from '../../../evaluation/normal.ts';
  import { LEVEL } from '../../../evaluation/significance.ts';
  import { MODEL_NAMES, modelOf, readsSetting } from '../../../models/catalogue.ts';
  import type { Explorer } from '../../../services/explorer.ts';
  import { startRuns } from '../../jobs/start.ts';
  import { data } from '../../stores/data.svelte.ts';
  import { explore } from '../../stores/explore.ts';
  import { countTried, recordTried } from '../../stores/formulas.svelte.ts';
  import { goTo } from '../../stores/navigation.ts';
  import { queryWhileNear } from '../../stores/near.svelte.ts';
  import { notify } from '../../stores/notices.svelte.ts';
  import { currentSplit, splitSettings } from '../../stores/split.svelte.ts';
  import { pickStock } from '../../stores/stocks.ts';
  import { attempt, view } from '../../stores/view.svelte.ts';
  import Figure from '../../widgets/Figure.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import SignalDiagnostics from '../../widgets/SignalDiagnostics.svelte';
  import SplitProblem from '../../widgets/SplitProblem.svelte';
  import StockSelect from '../../widgets/StockSelect.svelte';
  import { stockChart } from './chart.ts';

  /** In the standard spelling. Undefined while the cell has an error. */
  const { text }: { text: string | undefined } = $props();
  const { market, source, hash } = data.shown!;
  /** So that what is passed on the way to a formula does not count as tried. */
  const PAUSE_MS = 400;

  let settled = $state<string>();
  $effect(() => {
    const typed = text;
    const timer = setTimeout(() => (settled = typed ?? settled), PAUSE_MS);
    return () => clearTimeout(timer);
  });

  type Ask<Result> = (explorer: Remote<Explorer>, settings: object, text: string) => Promise<Result>;
  function request<Result>(ask: Ask<Result>) {
    const { target, horizon } = view.settings;
    const [asked, settings] = [settled, { ...splitSettings(), target, horizon, w: 2, rank: 1 }];
    if (!asked || !currentSplit().days) return;
    return async () => {
      const result = await explore((explorer) => ask(explorer, settings, asked));
      recordTried(hash, asked);
      return result;
    };
  }
  const series = queryWhileNear('formulas', () => {
    const stock = pickStock(market, view.page.stock);
    return request((explorer, settings, text) => explorer.formulaOnStock(source, settings, text, stock));
  });
  const signal = queryWhileNear('formulas', () =>
    request((explorer, settings, text) => explorer.formulaSignal(source, settings, text)),
  );
  const tried = $derived(countTried(hash));
  const isCurrent = $derived(text === settled);

  function runAsModel() {
    Object.assign(view.settings, { model: 'formula', formula: text });
    const { problem } = attempt(startRuns);
    if (problem) notify(problem.message);
    else goTo('train');
  }

  const isFeature = $derived(!!view.settings.features?.includes(text!));
  function toggleFeature() {
    const others = view.settings.features?.filter((each) => each !== text) ?? [];
    const features = isFeature ? others : [...others, text!];
    view.settings.features = features.length ? features : undefined;
    if (!readsSetting(view.settings.model, 'features')) view.settings.model = 'craft';
  }
  const readers = MODEL_NAMES.filter((name) => readsSetting(name, 'features') && modelOf(name).role !== 'ablation');
</script>

<div class="controls">
  <StockSelect label="Stock" {market} bind:value={view.page.stock} />
  <button class="primary" disabled={!text || !currentSplit().days} onclick={runAsModel}>Run as a model</button>
  <button disabled={!text} aria-pressed={isFeature} onclick={toggleFeature}>Use as a feature</button>
</div>
{#if view.settings.features}
  <p class="soft">
    The Train section now gives {count(view.settings.features.length, 'feature')} to
    {new Intl.ListFormat('en-GB').format(readers.map((name) => modelOf(name).label))}. See All settings there.
  </p>
{/if}
<SplitProblem />
<Problem of={series.problem ?? signal.problem} />

{#if settled && currentSplit().days && !series.problem}
  <div class={['stack', { stale: !isCurrent || series.busy }]} aria-busy={series.busy}>
    <Figure
      title={series.value ? `The formula on ${series.value.symbol}` : 'The formula'}
      height={320}
      chart={series.value && stockChart(series.value)}
    >
      <code>{series.value?.text}</code>, as known at each close. Validation days are shaded, and test days are left out.
    </Figure>
  </div>
  {#if tried > 1}
    <Notice>
      <span>
        You have tried <span data-metric="formulasTried">{tried}</span> formulas on these prices. Among so many, a
        t-statistic must be beyond ±{fixed(upperQuantile(LEVEL / 2 / tried), 1)} to be more than luck. The verdict on the
        test days allows for them too.
      </span>
    </Notice>
  {/if}
  {#if signal.value}
    <div class={['stack', { stale: !isCurrent || signal.busy }]} aria-busy={signal.busy}>
      <SignalDiagnostics signal={signal.value} tries={Math.max(1, tried)} />
    </div>
  {/if}
{/if}

<style>
  .stale {
    filter: saturate(0.3);
    transition: filter 0.2s 0.15s;
  }
</style>
