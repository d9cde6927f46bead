<script lang="ts">
  import { fixed, percent } from '../../../common/format.ts';
  import { breakEvenCost } from '../../../evaluation/activity.ts';
  import { backtest, type Trading } from '../../../evaluation/backtest.ts';
  import { annualSharpe, maxDrawdown, sharpeError, totalReturn } from '../../../evaluation/performance.ts';
  import type { Run } from '../../../experiment/record.ts';
  import { describeTrading, provenance } from '../../../reporting/wording.ts';
  import { pickDay } from '../../stores/stocks.ts';
  import { view } from '../../stores/view.svelte.ts';
  import Figure from '../../widgets/Figure.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import Slider from '../../widgets/Slider.svelte';
  import Stats from '../../widgets/Stats.svelte';
  import Table from '../../widgets/Table.svelte';
  import {
    drawdownChart,
    equityChart,
    exposureChart,
    gateChart,
    monthlyChart,
    turnoverChart,
  } from '../../charts/backtest.ts';
  import TradeTimeline from './TradeTimeline.svelte';

  const { run, trading }: { run: Run; trading: Trading } = $props();
  const { test } = $derived(run);
  const source = $derived(provenance(run.data));

  const days = $derived(backtest(test, trading));
  const traded = $derived(days.filter(({ weights }) => weights.some(Boolean)));
  const stats = $derived.by(() => {
    const [net, market] = [days.map((day) => day.net), days.map((day) => day.market)];
    const [error, breakEven] = [sharpeError(net), breakEvenCost(days)];
    return [
      {
        label: 'Return',
        metric: 'totalReturn',
        value: percent(totalReturn(net)),
        note: `the market: ${percent(totalReturn(market))}`,
      },
      {
        label: 'Sharpe ratio, ASR',
        metric: 'asr',
        value: fixed(annualSharpe(net), 2),
        note: [
          ...(error === null ? [] : [`standard error: ${fixed(error, 2)}`]),
          `the market: ${fixed(annualSharpe(market), 2)}`,
        ].join('\n'),
      },
      {
        label: 'Drawdown, RMDD',
        metric: 'rmdd',
        value: percent(maxDrawdown(net)),
        note: `the market: ${percent(maxDrawdown(market))}`,
      },
      {
        label: 'Break-even cost',
        value: breakEven === null || breakEven < 0 ? 'none' : `${fixed(breakEven, 1)} bps`,
        note:
          breakEven === null
            ? 'nothing is charged'
            : breakEven < 0
              ? 'it loses even for free'
              : `you charge ${trading.costBps}`,
      },
      { label: 'Days traded', metric: 'daysTraded', value: String(traded.length), note: `of ${days.length}` },
    ];
  });

  const dates = $derived(days.map(({ date }) => date));
  const index = $derived(pickDay(dates, view.page.positionsDate ?? traded[0]?.date ?? ''));
  const positions = $derived.by(() => {
    const { weights, day } = days[index];
    const at = (values: Float64Array, back: number, stock: number) => values[(day - back) * weights.length + stock];
    const rows = [...weights].flatMap((weight, stock) =>
      weight
        ? [
            [
              test.symbols[stock],
              weight,
              at(test.probabilities, Number(trading.delay), stock),
              Number.isNaN(at(test.returns, 0, stock)) ? 'halted' : at(test.returns, 0, stock),
            ] as const,
          ]
        : [],
    );
    const columns = [
      { name: 'Stock' },
      { name: 'Weight', format: percent },
      { name: 'P(up)', format: (value: number | null) => fixed(value, 3) },
      { name: 'Move', format: (value: number | null) => percent(value, 2) },
    ];
    return { columns, rows: rows.sort((a, b) => b[2] - a[2]).map((row) => [...row]) };
  });
</script>

{#if trading.rule === 'gate' && traded.length < days.length / 10}
  <Notice kind="warning">
    {traded.length
      ? `Probabilities passed the gate of ${trading.gate.toFixed(2)} on only ${traded.length} of ${days.length} days.`
      : `No probability passed the gate of ${trading.gate.toFixed(2)}, so nothing was traded.`}
    That is an ordinary outcome: a model that knows little stays near one half.
    <button onclick={() => (view.trading.rule = 'rank')}>Use the rank rule</button>
  </Notice>
{/if}
<Stats {stats} />

{#snippet probabilities()}
  <Figure title="Probabilities against the gate" {source} chart={gateChart(test, trading)}>
    {trading.rule === 'gate' ? 'Only predictions in the shaded ends are traded.' : 'This rule has no gate.'}
  </Figure>
{/snippet}
{#if !traded.length}{@render probabilities()}{/if}

<Figure
  id="equity"
  title="Equity against the market"
  {source}
  chart={equityChart(days)}
  onPick={({ x }) => (view.page.positionsDate = String(x).slice(0, 10))}
>
  By {describeTrading(trading)}. The market holds every active stock in equal weights, at no cost. A Sharpe ratio within
  two standard errors of 0 may well be luck.
</Figure>

{#if traded.length}
  <div class="columns">
    <Figure title="Drawdown" {source} chart={drawdownChart(days)} />
    <Figure title="Monthly returns" {source} chart={monthlyChart(days)} />
    <Figure title="Exposure" {source} chart={exposureChart(days)}>
      A day with one leg is a bet on the market as a whole.
    </Figure>
    <Figure title="Turnover" {source} chart={turnoverChart(days)}>
      How much the weights change. The cost is charged on every position every day, even one that stays.
    </Figure>
  </div>
  <div class="columns">
    <div class="stack">
      {@render probabilities()}
      <TradeTimeline dates={test.dates} day={days[index].day} delay={trading.delay} />
    </div>
    <div class="stack">
      <Table title="Positions into {dates[index]}" {source} table={positions} tallest="17rem">
        {positions.rows.length ? `They made ${percent(days[index].net, 2)} after costs.` : 'There were none.'}
      </Table>
      <div class="controls">
        <Slider
          wide
          label="Positions on"
          min={0}
          max={dates.length - 1}
          text={dates[index]}
          bind:value={() => index, (value) => (view.page.positionsDate = dates[value])}
        />
      </div>
    </div>
  </div>
{:else}
  <TradeTimeline dates={test.dates} day={Math.min(2, test.dates.length - 1)} delay={trading.delay} />
{/if}
