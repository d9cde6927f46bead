import { percent, whole } from '../../../common/format.ts';
import { byConfidence, byProbability, byStock } from '../../../evaluation/breakdown.ts';
import { confusionOf, upRate } from '../../../evaluation/classification.ts';
import type { Call, Forecast } from '../../../evaluation/forecast.ts';
import { axis, bars, COLOURS, dots, guide, line, SEQUENTIAL, type Chart } from '../../charts/chart.ts';
import { targetOf, type TargetChoice } from '../../../targets/target.ts';
import { commonerLabel } from '../../../evaluation/trivial.ts';

export function confusionChart(calls: Call[], choice: TargetChoice): Chart {
  const [no, yes] = targetOf(choice).answers;
  const { tp, tn, fp, fn } = confusionOf(calls);
  const z = [
    [tp, fn],
    [fp, tn],
  ];
  const [x, y] = [
    [`Said ${yes}`, `Said ${no}`],
    [`Was ${yes}`, `Was ${no}`],
  ];
  return {
    data: [
      {
        type: 'heatmap',
        name: 'stock-days',
        x,
        y,
        z,
        zmin: 0,
        zmax: 1.6 * Math.max(tp, tn, fp, fn),
        colorscale: SEQUENTIAL,
        showscale: false,
        xgap: 4,
        ygap: 4,
        hoverinfo: 'skip',
      },
    ],
    layout: {
      xaxis: { showline: false, ticks: '' },
      yaxis: { autorange: 'reversed', showgrid: false, ticks: '' },
      annotations: z.flatMap((row, i) =>
        row.map((count, j) => ({
          x: x[j],
          y: y[i],
          text: `${whole(count)} (${percent(count / calls.length, 0)})`,
          showarrow: false,
          font: { size: 15, weight: 600 },
        })),
      ),
    },
  };
}

export function calibrationChart(calls: Call[], choice: TargetChoice): Chart {
  const { answers, probability } = targetOf(choice);
  const slices = byProbability(calls);
  const said = slices.map((slice) => slice.probability);
  const ends = [Math.min(0.45, ...said), Math.max(0.55, ...said)];
  return {
    data: [
      line('Perfect', ends, ends, COLOURS.grey, { line: { dash: 'dot', width: 1.2 } }),
      line(
        'Model',
        said,
        slices.map((slice) => slice.upRate),
        COLOURS.blue,
        { mode: 'lines+markers' },
      ),
    ],
    layout: {
      xaxis: axis(`Predicted ${probability}`, { tickformat: '.0%', hoverformat: '.1%' }),
      yaxis: axis(`Was ${answers[1]}`, { tickformat: '.0%', hoverformat: '.1%' }),
    },
  };
}

export function confidenceChart(calls: Call[], choice: TargetChoice): Chart {
  const trivial = commonerLabel(upRate(confusionOf(calls)), choice);
  const slices = byConfidence(calls);
  const x = slices.map((slice) => slice.confidence);
  return {
    data: [
      line(
        'Model',
        x,
        slices.map((slice) => slice.accuracy),
        COLOURS.blue,
        { mode: 'lines+markers' },
      ),
      line(
        trivial.heading,
        x,
        slices.map((slice) => trivial.accuracyAt(slice.upRate)),
        COLOURS.grey,
        { mode: 'lines+markers' },
      ),
    ],
    layout: {
      xaxis: axis('Confidence', { tickformat: '.0%', hoverformat: '.1%' }),
      yaxis: axis('Accuracy', { tickformat: '.0%', hoverformat: '.1%' }),
      shapes: [guide('y', 0.5)],
    },
  };
}

export function stockChart(calls: Call[], { symbols, ...choice }: Forecast): Chart {
  const trivial = commonerLabel(upRate(confusionOf(calls)), choice);
  const slices = [...byStock(calls)].sort(([, a], [, b]) => a.accuracy - b.accuracy);
  const names = slices.map(([stock]) => symbols[stock]);
  return {
    data: [
      bars(
        'Model',
        names,
        slices.map(([, slice]) => slice.accuracy - 0.5),
        COLOURS.blue,
        { base: 0.5 },
      ),
      dots(
        trivial.heading,
        names,
        slices.map(([, slice]) => trivial.accuracyAt(slice.upRate)),
        COLOURS.grey,
        { marker: { size: names.length > 100 ? 3 : 6 } },
      ),
    ],
    layout: {
      xaxis: axis('Stocks, from least accurate to most', { type: 'category', showticklabels: false }),
      yaxis: axis('Accuracy', { tickformat: '.0%', hoverformat: '.1%' }),
      hovermode: 'x unified',
      bargap: names.length > 100 ? 0 : 0.2,
    },
    table: {
      header: ['symbol', 'days', 'accuracy', trivial.heading.toLowerCase()],
      rows: slices.map(([stock, slice]) => [
        symbols[stock],
        slice.calls,
        slice.accuracy,
        trivial.accuracyAt(slice.upRate),
      ]),
    },
  };
}
