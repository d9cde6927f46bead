import { SWEEPS, type SweepName } from '../../../analysis/sweep.ts';
import type { SweepPoint, SweepSummary } from '../../../analysis/sweep-summary.ts';
import { mean, range } from '../../../common/arrays.ts';
import { axis, COLOURS, dots, faded, line, seriesStyle, type Chart, type Trace } from '../../charts/chart.ts';
import { ribbon } from '../../charts/ribbon.ts';

const SMALL = 220;
const MARKED = { mode: 'lines+markers' } as const;

const valuesOf = (points: { value: number }[]) => points.map(({ value }) => value);
const meansOf = (points: { mean: number }[]) => points.map(({ mean }) => mean);

export function sweepChart({ curves, overall, trivial, luck }: SweepSummary, name: SweepName, metric: string): Chart {
  const { label, values } = SWEEPS[name];
  const several = curves.length > 1;
  const traces = curves.map(({ market, points }, index) => {
    const { colour, dash } = seriesStyle(index);
    if (several)
      return line(market, valuesOf(points), meansOf(points), faded(colour, 0.6), { line: { dash, width: 1.2 } });
    return line(market, valuesOf(points), meansOf(points), colour, { ...MARKED, line: { width: 2.4 } });
  });
  if (several)
    traces.push(line('Mean', valuesOf(overall), meansOf(overall), COLOURS.red, { ...MARKED, line: { width: 3 } }));
  else {
    const seeds = curves[0].points.flatMap(({ value, runs }) =>
      runs.length > 1 ? runs.map((run) => ({ value, run })) : [],
    );
    const scores = seeds.map(({ run }) => run.validation[metric.toLowerCase() as keyof typeof run.validation]);
    if (seeds.length)
      traces.push(dots('Seeds', valuesOf(seeds), scores, faded(COLOURS.blue, 0.4), { marker: { size: 5 } }));
  }
  if (trivial) {
    const ends = [values[0], values.at(-1)!];
    const title = trivial.name.replace(/^./, (first) => first.toUpperCase());
    traces.unshift(line(title, ends, [trivial.score, trivial.score], COLOURS.grey, { line: { dash: 'dash' } }));
  }
  if (trivial && luck) {
    const { score } = trivial;
    const band = luck.margins.map((margin, i) => ({
      x: overall[i].value,
      range: [score - margin, score + margin] as [number, number],
    }));
    const best = overall.filter(({ value }) => value === luck.best);
    traces.unshift(ribbon('Luck', band, COLOURS.grey));
    if (best.length)
      traces.push(
        dots('Best', valuesOf(best), meansOf(best), COLOURS.orange, { marker: { symbol: 'star', size: 20 } }),
      );
  }
  const log = name === 'learningRate';
  const [first, last] = [values[0], values.at(-1)!].map((value) => (log ? Math.log10(value) : value));
  const margin = (last - first) / 25;
  const marginAt = (value: number) => luck?.margins[valuesOf(overall).indexOf(value)] ?? null;
  return {
    height: 340,
    data: traces,
    layout: {
      xaxis: axis(label, {
        type: log ? 'log' : 'linear',
        tickvals: values,
        ticktext: values.map(String),
        range: [first - margin, last + margin],
      }),
      yaxis: axis(`Validation ${metric}`, { hoverformat: '.4f' }),
      showlegend: true,
    },
    table: {
      header: [
        'market',
        name,
        `mean validation ${metric}`,
        'sd over seeds',
        'trivial, all markets',
        'luck, all markets',
      ],
      rows: curves.flatMap(({ market, points }) =>
        points.map(({ value, mean, deviation }) => [
          market,
          value,
          mean,
          deviation,
          trivial?.score ?? null,
          marginAt(value),
        ]),
      ),
    },
  };
}

/** One line for each market, through the points that have the figure. */
function byMarket({ curves }: SweepSummary, figureOf: (point: SweepPoint) => number | null | undefined): Trace[] {
  return curves.map(({ market, points }, index) => {
    const figures = points.map((point) => figureOf(point) ?? null);
    return line(market, valuesOf(points), figures, seriesStyle(index).colour, MARKED);
  });
}

export function quantisationChart(summary: SweepSummary, name: SweepName): Chart {
  return {
    height: SMALL,
    data: byMarket(summary, (point) => point.meanSquaredDistance),
    layout: { xaxis: axis(SWEEPS[name].label), yaxis: axis('Mean squared distance', { rangemode: 'tozero' }) },
  };
}

export function tokenUseChart(summary: SweepSummary, name: SweepName): Chart {
  const rename = (traces: Trace[], kind: string, dash: 'solid' | 'dot') =>
    traces.map((trace) => ({
      ...trace,
      name: traces.length > 1 ? `${trace.name}, ${kind.toLowerCase()}` : kind,
      showlegend: traces.length === 1,
      line: { ...(trace.line as object), dash },
    }));
  return {
    height: SMALL,
    data: [
      ...rename(
        byMarket(summary, (point) => point.tokenSummary?.used),
        'Used at all',
        'dot',
      ),
      ...rename(
        byMarket(summary, (point) => point.tokenSummary?.effective),
        'Effective',
        'solid',
      ),
    ],
    layout: { xaxis: axis(SWEEPS[name].label), yaxis: axis('Tokens', { rangemode: 'tozero', hoverformat: '.0f' }) },
  };
}

/** One line for each value, as a mean over markets. A larger value is darker. */
export function keptChart({ curves }: SweepSummary, name: SweepName): Chart {
  const { values } = SWEEPS[name];
  const points = curves.flatMap((curve) => curve.points);
  const data = values.flatMap((value, index): Trace[] => {
    const kept = points.flatMap((point) =>
      point.value === value && point.tokenSummary ? [point.tokenSummary.kept] : [],
    );
    if (!kept.length) return [];
    const shares = kept[0].map((_, day) => mean(kept.map((each) => each[day])));
    const colour = faded(COLOURS.blue, 0.25 + (0.75 * index) / (values.length - 1));
    return [line(`${name} = ${value}`, range(1 - shares.length, 1), shares, colour)];
  });
  return {
    height: SMALL,
    data: data.map((trace, index) => ({ ...trace, showlegend: index === 0 || index === data.length - 1 })),
    layout: {
      xaxis: axis("Day, where the segment's last is 0"),
      yaxis: axis('Variance kept', { tickformat: '.0%', hoverformat: '.1%', rangemode: 'tozero' }),
      hovermode: 'x unified',
    },
  };
}
