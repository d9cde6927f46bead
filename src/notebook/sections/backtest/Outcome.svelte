<script lang="ts">
  import { fixed, percent } from '../../../common/format.ts';
  import { breakEvenCost } from '../../../evaluation/activity.ts';
  import type { Forecast } from '../../../evaluation/forecast.ts';
  import { show } from '../../../evaluation/labels.ts';
  import { sharpeError } from '../../../evaluation/performance.ts';
  import { ruleOf } from '../../../evaluation/rules.ts';
  import { splitsNote, withoutTrades } from '../../../reporting/scores.ts';
  import { describeTrading } from '../../../reporting/wording.ts';
  import type { Outcome } from '../../../services/backtest.ts';
  import { pickDay } from '../../stores/stocks.ts';
  import { view } from '../../stores/view.svelte.ts';
  import Figure from '../../widgets/Figure.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import Slider from '../../widgets/Slider.svelte';
  import Stats from '../../widgets/Stats.svelte';
  import Table from '../../widgets/Table.svelte';
  import { drawdownChart, equityChart, exposureChart, monthlyChart, turnoverChart } from '../../charts/backtest.ts';
  import { targetOf } from '../../../targets/target.ts';
  import { link } from './link.ts';
  import TradeTimeline from './TradeTimeline.svelte';

  const { test, source, outcome }: { test: Forecast; source: string; outcome: Outcome } = $props();
  const { asked, trading, days, metrics, gateNote } = $derived(outcome);

  const rule = $derived(ruleOf(trading));
  const traded = $derived(days.filter((day) => day.traded));
  const splits = $derived(splitsNote(metrics));
  const stats = $derived.by(() => {
    const error = sharpeError(
      days.map((day) => day.net),
      metrics.periodsAYear,
    );
    const breakEven = breakEvenCost(days);
    const stat = (label: string, metric: keyof typeof metrics.market, ...notes: string[]) => ({
      label,
      metric,
      value: (!traded.length && withoutTrades(metric)) || show(metric, metrics[metric]),
      note: [...notes, `the market: ${show(metric, metrics.market[metric])}`].join('\n'),
    });
    return [
      stat('Return', 'totalReturn'),
      stat('Sharpe ratio, ASR', 'asr', ...(error === null ? [] : [`standard error: ${fixed(error, 2)}`])),
      stat('Drawdown, RMDD', 'rmdd'),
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
  const index = $derived(pickDay(dates, link.positionsDate ?? traded[0]?.date ?? ''));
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
    const said = test.ranksOnly ? 'Score' : targetOf(test).probability;
    const columns = [
      { name: 'Stock' },
      { name: 'Weight', format: percent },
      { name: test.horizon > 1 ? `${said}, latest` : said, format: (value: number | null) => fixed(value, 3) },
      { name: 'Move', format: (value: number | null) => percent(value, 2) },
    ];
    return { columns, rows: rows.sort((a, b) => b[1] - a[1] || b[2] - a[2]).map((row) => [...row]) };
  });
</script>

<h3>By {rule.describe(trading.gate)}</h3>
{#if gateNote}
  <Notice>
    {gateNote}
    {#if asked.rule !== trading.rule}The figures here are the rank rule's instead.{/if}
    <button onclick={() => (view.trading.rule = 'rank')}>Use the rank rule</button>
  </Notice>
{/if}
{#if splits}<Notice kind="warning">{splits}</Notice>{/if}
<Stats {stats} />

<Figure
  id="equity"
  title="Equity against the market"
  {source}
  chart={equityChart(days)}
  onPick={({ x }) => (link.positionsDate = String(x).slice(0, 10))}
>
  By {describeTrading(trading, test.horizon)}. The market holds every active stock in equal weights, at no cost.
</Figure>

{#if traded.length}
  <details>
    <summary>Drawdown, monthly returns, exposure, turnover and each day's positions</summary>
    <div class="columns">
      <Figure title="Drawdown" {source} chart={drawdownChart(days)} />
      <Figure title="Monthly returns" {source} chart={monthlyChart(days)} />
      <Figure title="Exposure" {source} chart={exposureChart(days)}>
        A day with one leg is a bet on the market as a whole.
      </Figure>
      <Figure title="Turnover" {source} chart={turnoverChart(days)}>
        Purchases plus sales, with the final unwinding.
        {#if rule.charges === 'positions'}This rule pays on every position every day, even one that stays.{/if}
      </Figure>
      <TradeTimeline dates={test.dates} day={days[index].day} delay={trading.delay} />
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
            bind:value={() => index, (value) => (link.positionsDate = dates[value])}
          />
        </div>
      </div>
    </div>
  </details>
{/if}
