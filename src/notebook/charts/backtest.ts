import { range } from '../../common/arrays.ts';
import { monthlyReturns } from '../../evaluation/activity.ts';
import type { Trading, TradingDay } from '../../evaluation/backtest.ts';
import type { Forecast } from '../../evaluation/forecast.ts';
import { drawdowns, equity } from '../../evaluation/performance.ts';
import { exposureOf } from '../../evaluation/portfolio.ts';
import type { RuleResult } from '../../evaluation/rule-comparison.ts';
import { ruleOf } from '../../evaluation/rules.ts';
import { targetOf } from '../../targets/target.ts';
import { axis, band, bars, COLOURS, faded, guide, line, type Chart } from './chart.ts';
import { ribbon } from './ribbon.ts';

const SMALL = 200;
const PERCENT = { tickformat: '.1~%', hoverformat: '.2%' };
const BY_DATE = { xaxis: { type: 'date' }, hovermode: 'x unified' } as const;

const column = <Key extends keyof TradingDay>(days: TradingDay[], key: Key) => days.map((day) => day[key]);

export function equityChart(days: TradingDay[]): Chart {
  const curve = (name: string, key: 'net' | 'beforeCosts' | 'market', colour: string, style = {}) =>
    line(name, column(days, 'date'), equity(column(days, key)), colour, { line: style });
  return {
    height: 320,
    data: [
      curve('After costs', 'net', COLOURS.blue, { width: 2.4 }),
      curve('Before costs', 'beforeCosts', COLOURS.blue, { dash: 'dot', width: 1.3 }),
      curve('Market', 'market', COLOURS.grey),
    ],
    layout: { ...BY_DATE, yaxis: axis('Value of 1', { hoverformat: '.4f' }), shapes: [guide('y', 1)] },
  };
}

export function drawdownChart(days: TradingDay[]): Chart {
  const falls = (key: 'net' | 'market') => drawdowns(column(days, key)).map((fall) => -fall);
  const dates = column(days, 'date');
  return {
    height: SMALL,
    data: [
      line('After costs', dates, falls('net'), COLOURS.blue, { fill: 'tozeroy', fillcolor: faded(COLOURS.blue, 0.15) }),
      line('Market', dates, falls('market'), COLOURS.grey),
    ],
    layout: { ...BY_DATE, yaxis: axis('Below the peak', PERCENT) },
  };
}

export function exposureChart(days: TradingDay[]): Chart {
  const [dates, exposures] = [column(days, 'date'), column(days, 'weights').map(exposureOf)];
  const area = (name: string, values: number[], colour: string) =>
    line(name, dates, values, colour, {
      line: { shape: 'hvh', width: 0 },
      fill: 'tozeroy',
      fillcolor: faded(colour, 0.35),
    });
  return {
    height: SMALL,
    data: [
      area(
        'Long',
        exposures.map(({ long }) => long),
        COLOURS.blue,
      ),
      area(
        'Short',
        exposures.map(({ short }) => short),
        COLOURS.orange,
      ),
      line(
        'Net',
        dates,
        exposures.map(({ long, short }) => long + short),
        COLOURS.grey,
        { line: { shape: 'hvh', width: 1.2 } },
      ),
    ],
    layout: { ...BY_DATE, yaxis: axis('Of the capital', PERCENT) },
  };
}

export function turnoverChart(days: TradingDay[]): Chart {
  return {
    height: SMALL,
    data: [bars('Turnover', column(days, 'date'), column(days, 'turnover'), COLOURS.blue)],
    layout: { ...BY_DATE, yaxis: axis('Of the capital', { ...PERCENT, rangemode: 'nonnegative' }), bargap: 0 },
  };
}

export function monthlyChart(days: TradingDay[]): Chart {
  const months = monthlyReturns(days);
  const names = months.map(({ month }) => month);
  return {
    height: SMALL,
    data: [
      bars(
        'After costs',
        names,
        months.map(({ net }) => net),
        COLOURS.blue,
      ),
      bars(
        'Market',
        names,
        months.map(({ market }) => market),
        COLOURS.grey,
      ),
    ],
    layout: { xaxis: { type: 'category', nticks: 7 }, yaxis: axis('Return', PERCENT), hovermode: 'x unified' },
  };
}

export function everyGateChart(gates: RuleResult[], chosen: number): Chart {
  const [x, ratios] = [gates.map(({ trading }) => trading.gate), gates.map(({ asr }) => asr)];
  const luck = gates.flatMap(({ trading, shuffled }) => (shuffled ? { x: trading.gate, range: shuffled.range } : []));
  const traded = gates.map(({ daysTraded }) => daysTraded);
  return {
    data: [
      ribbon('Shuffled', luck, COLOURS.grey),
      line('Sharpe ratio', x, ratios, COLOURS.blue, { mode: 'lines+markers' }),
      bars('Days traded', x, traded, faded(COLOURS.blue, 0.45), { yaxis: 'y2', showlegend: false }),
    ],
    layout: {
      xaxis: axis('Gate', { anchor: 'y2', hoverformat: '.3f' }),
      yaxis: axis('Sharpe ratio', { domain: [0.34, 1], hoverformat: '.2f' }),
      yaxis2: axis('Days', { domain: [0, 0.26], nticks: 3, rangemode: 'nonnegative' }),
      hovermode: 'x unified',
      shapes: [guide('x', chosen)],
    },
    table: {
      header: ['gate', 'days traded', 'positions', 'Sharpe ratio', 'shuffled, low', 'shuffled, high'],
      rows: gates.map(({ trading, daysTraded, positions, asr, shuffled }) => [
        ...[trading.gate, daysTraded, positions, asr],
        ...(shuffled?.range ?? [null, null]),
      ]),
    },
  };
}

export function gateChart({ probabilities, ...choice }: Forecast, { gate, rule, longOnly }: Trading): Chart {
  const BINS = 200;
  const counts = new Array<number>(BINS).fill(0);
  for (const probability of probabilities)
    if (probability >= 0) counts[Math.min(BINS - 1, Math.floor(probability * BINS))]++;
  const reach = Math.max(
    gate - 0.46,
    0.51 - counts.findIndex(Boolean) / BINS,
    counts.findLastIndex(Boolean) / BINS - 0.485,
  );
  const gates = !ruleOf({ rule }).readsGate
    ? []
    : [
        band(gate, 1, COLOURS.blue, 0.12),
        guide('x', gate),
        ...(longOnly ? [] : [band(0, 1 - gate, COLOURS.orange, 0.12), guide('x', 1 - gate)]),
      ];
  return {
    data: [
      bars(
        'Predictions',
        range(0, BINS).map((bin) => (bin + 0.5) / BINS),
        counts,
        COLOURS.blue,
      ),
    ],
    layout: {
      xaxis: axis(targetOf(choice).probability, { range: [Math.max(0, 0.5 - reach), Math.min(1, 0.5 + reach)] }),
      yaxis: axis('Stock-days'),
      shapes: gates,
      bargap: 0.05,
    },
  };
}
