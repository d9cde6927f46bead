<script lang="ts">
  import { sum } from '../../../common/arrays.ts';
  import { percent, whole } from '../../../common/format.ts';
  import { SEGMENT_KINDS, VOLATILITY_DAYS } from '../../../features/segments.ts';
  import { provenanceOfAll } from '../../../reporting/wording.ts';
  import SplitProblem from '../../widgets/SplitProblem.svelte';
  import { data } from '../../stores/data.svelte.ts';
  import { chosenMarkets } from '../../stores/markets.svelte.ts';
  import { Query } from '../../stores/query.svelte.ts';
  import { currentSplit, splitSettings } from '../../stores/split.svelte.ts';
  import { pickDay, pickStock } from '../../stores/stocks.ts';
  import { view } from '../../stores/view.svelte.ts';
  import Equation from '../../widgets/Equation.svelte';
  import Figure from '../../widgets/Figure.svelte';
  import MarketPicker from '../../widgets/MarketPicker.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import Select from '../../widgets/Select.svelte';
  import StockSelect from '../../widgets/StockSelect.svelte';
  import Slider from '../../widgets/Slider.svelte';
  import { explore } from '../../stores/explore.ts';
  import Ablation from './Ablation.svelte';
  import {
    galleryChart,
    KIND_LABELS,
    shapeOf,
    snapChart,
    STRIP_DAYS,
    stripChart,
    useChart,
    windowPrices,
  } from './charts.ts';
  import Kept from './Kept.svelte';
  import { link } from './link.ts';

  const { market, source } = data.shown!;
  const { dates, symbols } = market;
  /** With more prices than this in all the ticked markets, the codebooks take too long to follow a slider. */
  const QUICK_CELLS = 400_000;
  const SEGMENT = {
    ratio: String.raw`\left(\frac{p_{i,t-w+2}}{p_{i,t-w+1}}, \dots, \frac{p_{i,t}}{p_{i,t-w+1}}\right)`,
    returns: String.raw`(r_{i,t-w+2}, \dots, r_{i,t})`,
    scaled: String.raw`(r_{i,t-w+2}, \dots, r_{i,t}) \,/\, \sigma_{i,t}`,
  };
  const { k, w, segments, recipe, target, horizon } = $derived(view.settings);
  /** Without the target, since the codebook's up rates are always for the next day. */
  const asked = $derived({ ...splitSettings(), k, w, segments, recipe, rank: 1 });
  const wanted = $derived(currentSplit().days && asked);
  const markets = chosenMarkets();
  const cells = $derived(sum((markets.value ?? [market]).map((each) => each.dates.length * each.symbols.length)));
  let applied = $state.raw<typeof wanted>();
  $effect.pre(() => {
    if (!applied || !wanted || cells <= QUICK_CELLS) applied = wanted;
  });
  const stale = $derived(JSON.stringify(applied) !== JSON.stringify(wanted));

  const query = new Query(() => {
    const settings = applied;
    return settings && (() => explore((explorer) => explorer.tokens(source, settings)));
  });
  const use = new Query(() => {
    const [settings, chosen] = [applied, markets.value];
    if (!settings || !chosen) return;
    return () =>
      Promise.all(
        chosen.map(async (each) => ({
          simulated: each.simulated,
          name: each.label,
          counts: await explore((explorer) => explorer.tokenCounts(each.source, settings)),
        })),
      );
  });

  const useIsStale = $derived(!!use.value && (stale || use.busy || markets.busy));

  const tokens = $derived(query.value);
  const stock = $derived(pickStock(market, view.page.stock));
  const day = $derived(pickDay(dates, link.windowEnd ?? '2023-06-30', view.settings.w - 1 || 0));
  const cell = $derived(day * symbols.length + stock);
  const token = $derived(tokens?.ids[cell] ?? -1);

  /** The strip stays still while the window is dragged within it. */
  let lastFirst = -Infinity;
  const first = $derived.by(() => {
    if (day < lastFirst || day >= lastFirst + STRIP_DAYS)
      lastFirst = Math.max(0, Math.min(day - STRIP_DAYS / 2, dates.length - STRIP_DAYS));
    return lastFirst;
  });
  function drag(fraction: number) {
    const last = Math.min(first + STRIP_DAYS, dates.length) - 1;
    const time = Date.parse(dates[first]) * (1 - fraction) + Date.parse(dates[last]) * fraction;
    link.windowEnd = dates[Math.min(last, pickDay(dates, new Date(time).toISOString()) + (view.settings.w >> 1))];
  }
  let wholeGallery = $state(false);
</script>

<p>
  Daily prices are mostly noise, so CRAFT does not read them directly. It cuts each stock into overlapping segments of w
  days, clusters the training segments into k typical shapes, and replaces every segment with its nearest shape: a
  token.
</p>
<Equation
  parts={[
    `x_{i,t} = ${SEGMENT[segments] ?? SEGMENT.ratio}`,
    String.raw`z_{i,t} = \operatorname*{arg\,min}_{c \,\in\, \{c_1, \dots, c_k\}} \lVert x_{i,t} - c \rVert`,
  ]}
/>

<div class="controls">
  <StockSelect label="Stock" {market} bind:value={view.page.stock} />
  <Slider
    wide
    label="Window ends"
    min={0}
    max={dates.length - 1}
    text={dates[day]}
    bind:value={() => day, (value) => (link.windowEnd = dates[value])}
  />
  <Slider label="Tokens, k" min={5} max={300} step={5} bind:value={view.settings.k} />
  <Slider label="Segment days, w" min={2} max={30} bind:value={view.settings.w} />
  <Select
    label="Segments"
    options={SEGMENT_KINDS.map((kind) => [kind, KIND_LABELS[kind]] as const)}
    bind:value={view.settings.segments}
  />
</div>
<SplitProblem />
<Problem of={query.problem} />
{#if stale}
  <Notice kind="warning">
    These figures are stale: a codebook for this many prices takes a few seconds. <button
      onclick={() => (applied = wanted)}
    >
      Run
    </button>
  </Notice>
{/if}

{#if applied && !query.problem}
  <div class={['stack', { stale: stale || query.busy }]} aria-busy={query.busy}>
    <div id="snap" class="columns">
      <Figure title="Drag the window" chart={tokens && stripChart(market, tokens, stock, first, day)} onScrub={drag}>
        The shaded days are one segment. The thick line is what the network sees in its place.
      </Figure>
      <Figure
        title={token < 0 ? 'No token' : `It snaps to token ${token}`}
        chart={tokens && token >= 0
          ? snapChart(windowPrices(market, stock, day, tokens.w), shapeOf(tokens, token, cell))
          : undefined}
      >
        {#if tokens && token >= 0}
          {whole(tokens.counts[token])} training segments have this token, and {percent(
            tokens.rose[token] / tokens.followed[token],
          )} of them rose the next day.
        {:else if tokens}
          {symbols[stock]} does not yet have {tokens.w} prices on this day.
        {/if}
      </Figure>
    </div>

    <Figure
      id="codebook"
      title="The codebook"
      height={216}
      chart={tokens && ((width) => galleryChart(tokens, token, width, wholeGallery ? Infinity : 3))}
    >
      Under each shape are its training segments and how often the next day was up. Shapes that span over 5% are shrunk
      to fit. With few segments, an up rate far from half may be chance.
      {#if tokens?.volatility}They are drawn at the median {VOLATILITY_DAYS}-day volatility σ, which is {percent(
          tokens.volatility.usual,
        )} a day.{/if}
      {#if tokens}The mean squared distance to a centroid is <span data-metric="meanSquaredDistance">
          {tokens.meanSquaredDistance.toPrecision(4)}
        </span>.{/if}
      <label><input type="checkbox" bind:checked={wholeGallery} /> Show every token</label>
    </Figure>

    <Kept settings={applied} tokens={query.busy ? undefined : tokens} />

    <div class={['columns', { stale: useIsStale }]} aria-busy={use.busy || markets.busy}>
      <Figure
        title="Token use"
        source={use.value && provenanceOfAll(use.value)}
        chart={use.value && useChart(use.value)}
      >
        {#if useIsStale}<span class="tag bad">stale: the settings or markets have changed</span>{/if}
        Each market has its own codebook. The higher a curve lies above the dotted line, the more of that market's segments
        share a few tokens.
      </Figure>
      <div class="stack beside">
        <MarketPicker />
        <Problem of={markets.problem ?? use.problem} />
        <p class="soft">
          The codebook is fitted on training days only, and one codebook serves every seed. Open more markets to set
          their curves side by side.
        </p>
      </div>
    </div>
  </div>
{/if}
<Ablation settings={{ ...asked, target, horizon }} />

<style>
  .stale {
    filter: saturate(0.3);
    transition: filter 0.2s 0.15s;
  }
  .beside {
    align-self: center;
  }
</style>
