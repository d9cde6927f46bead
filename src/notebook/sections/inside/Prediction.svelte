<script lang="ts">
  import { range } from '../../../common/arrays.ts';
  import { fixed, percent } from '../../../common/format.ts';
  import { quote } from '../../../common/words.ts';
  import { fitsFor } from '../../../experiment/parts.ts';
  import type { Shown } from '../../stores/data.svelte.ts';
  import { Query } from '../../stores/query.svelte.ts';
  import { runs } from '../../stores/runs.svelte.ts';
  import { pickStock } from '../../stores/stocks.ts';
  import type { SavedRun } from '../../../services/storage.ts';
  import Figure from '../../widgets/Figure.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import Select from '../../widgets/Select.svelte';
  import Slider from '../../widgets/Slider.svelte';
  import Stats from '../../widgets/Stats.svelte';
  import { explore } from '../../stores/explore.ts';
  import { targetOf } from '../../../targets/target.ts';
  import { nextTokenChart, sequenceChart, stocksChart, timeChart } from './charts.ts';
  import { link } from './link.ts';

  const { saved, shown }: { saved: SavedRun; shown: Shown } = $props();
  const { settings, test, method } = $derived(saved.run);
  const symbol = $derived(link.insideStock ?? shown.market.symbols[pickStock(shown.market, undefined)]);
  const date = $derived(link.insideDate ?? test.dates[0]);
  const notFound = $derived.by(() => {
    if (!test.symbols.includes(symbol)) return `This run has no stock named ${quote(symbol)}. Choose another.`;
    if (!test.dates.includes(date))
      return `${date} is not one of this run's test days, which go from ${test.dates[0]} to ${test.dates.at(-1)}.`;
  });
  const member = $derived(Math.min(link.insideMember, settings.ensemble) - 1);

  const whole = $derived(runs.withFits(saved));
  const query = new Query(() => {
    if (notFound) return;
    const [run, stock, day, index] = [whole, symbol, date, member];
    return async () => {
      const fit = fitsFor((await run).fits, day)[index];
      const id = `${saved.id} ${saved.created} ${fit.testFrom} ${index} ${shown.source.key}`;
      const seen = await explore((explorer) => explorer.inside(shown.source, id, settings, fit, stock, day, method));
      return { ...seen, member: index, fitFrom: fit.testFrom };
    };
  });
  const inside = $derived(query.value);

  let layer = $derived(settings.layers - 1);
  let head = $state(0);
  const numbered = (count: number) => range(0, count).map((index) => [index, String(index + 1)] as const);

  const stats = $derived.by(() => {
    if (!inside) return [];
    const [{ date }, target] = [inside, targetOf(test)];
    const isEnsemble = settings.ensemble > 1;
    const cell = test.dates.indexOf(date) * test.symbols.length + test.symbols.indexOf(inside.symbol);
    const probability = isEnsemble ? test.probabilities[cell] : inside.probability;
    const ofMember = {
      label: `Member ${inside.member + 1} of ${settings.ensemble}`,
      metric: 'memberProbability',
      value: fixed(inside.probability, 4),
      note: "the network in the charts; the run uses the members' mean",
    };
    const [outcome, said] = [test.outcomes[cell], Number(probability > 0.5)];
    return [
      {
        label: `${target.probability} for ${target.horizon > 1 ? `${target.horizon} days from ` : ''}${date}`,
        metric: 'probability',
        value: fixed(probability, 4),
        note: `so the run calls ${inside.symbol} ${target.answers[said]}`,
      },
      ...(isEnsemble ? [ofMember] : []),
      {
        label: target.isDefault ? 'What happened' : `The ${target.outcome}`,
        value: Number.isNaN(outcome) ? 'no price' : percent(outcome, 2),
        note: Number.isNaN(outcome)
          ? 'so it is not scored'
          : `the call was ${said === test.labels[cell] ? 'right' : 'wrong'}`,
      },
    ];
  });
</script>

<div class="controls">
  <Select
    label="Predicted stock"
    options={test.symbols}
    bind:value={() => symbol, (value) => (link.insideStock = value)}
  />
  <Slider
    wide
    label="Predicted day"
    min={0}
    max={test.dates.length - 1}
    text={date}
    bind:value={
      () =>
        Math.max(
          0,
          test.dates.findLastIndex((each) => each <= date),
        ),
      (value) => (link.insideDate = test.dates[value])
    }
  />
  {#if settings.ensemble > 1}<Select
      label="Ensemble member"
      options={numbered(settings.ensemble)}
      bind:value={() => member, (index) => (link.insideMember = index + 1)}
    />{/if}
  <Select label="Layer" options={numbered(settings.layers)} bind:value={layer} />
  <Select label="Head" options={numbered(settings.heads)} bind:value={head} />
</div>

{#if notFound}
  <Notice kind="warning">
    {notFound}
    <button onclick={() => (link.insideStock = link.insideDate = undefined)}>Reset the stock and day</button>
  </Notice>
{:else if query.problem}
  <Notice kind="warning">{query.problem}</Notice>
{:else}
  <Figure id="sequence" title="What the network reads" chart={inside && ((width) => sequenceChart(inside, width))}>
    One segment for each of the last {settings.length} days, oldest on the left. Neighbouring days overlap in all but one
    price.
  </Figure>
  <div class="columns three">
    <Figure title="Along time" height={280} chart={inside && timeChart(inside, layer, head)}>
      Each day attends only to itself and earlier days. The bottom row makes the prediction.
    </Figure>
    {#if inside?.stockAttention}
      <Figure title="Across stocks" chart={stocksChart(inside.stockAttention, inside.symbol)}>
        The stocks that it attends to most, over all heads. The dotted line is an even share.
      </Figure>
    {/if}
    {#if inside?.nextToken}
      <Figure title="Next token" chart={nextTokenChart(inside.nextToken)}>
        Its likeliest tokens for tomorrow, each with its whole move. The one that came is orange.
      </Figure>
    {/if}
  </div>
  <Stats {stats} />
  {#if inside && settings.refitMonths}<p class="soft">
      This run walks forward. The charts show the fit that predicts the test days from {inside.fitFrom}.
    </p>{/if}
{/if}
