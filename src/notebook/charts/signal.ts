import { mean, range } from '../../common/arrays.ts';
import type { DailyMean, SignalDiagnostics } from '../../evaluation/signal.ts';
import { targetOf } from '../../targets/target.ts';
import { axis, bars, COLOURS, faded, guide, line, type Chart } from './chart.ts';

const HEIGHT = 220;
export const SMOOTHING_DAYS = 20;

/** Bars with two standard errors either side. */
function meansChart(name: string, x: (string | number)[], means: DailyMean[], layout: Chart['layout']): Chart {
  const array = means.map(({ error }) => 2 * (error ?? 0));
  const error_y = { type: 'data', array, color: COLOURS.grey, thickness: 1.2, width: 0 } as const;
  const y = means.map((each) => each.mean);
  return {
    height: HEIGHT,
    data: [bars(name, x, y, COLOURS.blue, { error_y })],
    layout: { ...layout, shapes: [guide('y', 0)] },
    table: {
      header: [layout!.xaxis!.title!.text!, name, 'standard error', 't'],
      rows: means.map((each, i) => [x[i], each.mean, each.error, each.t]),
    },
  };
}

export function quantileChart({ quantiles, ...choice }: SignalDiagnostics): Chart {
  const name = targetOf(choice).traded ? 'Return' : 'Outcome';
  return meansChart(name, ['Lowest', '2nd', '3rd', '4th', 'Highest'], quantiles, {
    xaxis: axis('Fifth of the scores', { type: 'category' }),
    yaxis: axis(`${name} above the mean`, { tickformat: '.2~%', hoverformat: '.3%' }),
  });
}

export function decayChart({ decay }: SignalDiagnostics): Chart {
  return meansChart('Rank IC', range(1, decay.length + 1), decay, {
    xaxis: axis('Days after the prediction', { tickvals: [1, 5, 10, 15, 20] }),
    yaxis: axis('Mean rank IC', { hoverformat: '.3f' }),
  });
}

export function rankIcChart({ dates, ic: { daily } }: SignalDiagnostics): Chart {
  const smoothed = daily.map((_, day) => {
    const recent = daily.slice(Math.max(0, day + 1 - SMOOTHING_DAYS), day + 1).filter((value) => value !== null);
    return day + 1 >= SMOOTHING_DAYS && recent.length ? mean(recent) : null;
  });
  return {
    height: HEIGHT,
    data: [
      bars('Each day', dates, daily, faded(COLOURS.grey, 0.55)),
      line(`${SMOOTHING_DAYS}-day mean`, dates, smoothed, COLOURS.blue, { line: { width: 2.2 } }),
    ],
    layout: {
      xaxis: { type: 'date' },
      yaxis: axis('Rank IC', { hoverformat: '.3f' }),
      hovermode: 'x unified',
      bargap: 0,
    },
  };
}

export function sectorChart({ sectors }: SignalDiagnostics): Chart {
  const [names, net] = [sectors.map(({ sector }) => sector), sectors.map(({ top, bottom }) => top - bottom)];
  const colours = net.map((weight) => (weight > 0 ? COLOURS.blue : COLOURS.orange));
  return {
    height: Math.max(HEIGHT, 50 + 17 * names.length),
    data: [bars('Net weight', net, names, colours, { orientation: 'h' })],
    layout: {
      xaxis: axis('Mean net weight', { tickformat: '.1~%', hoverformat: '.1%' }),
      yaxis: { type: 'category', autorange: 'reversed', showgrid: false, dtick: 1 },
      shapes: [guide('x', 0)],
    },
    table: {
      header: ['sector', 'share of the top fifth', 'share of the bottom fifth', 'share of all stocks'],
      rows: sectors.map(({ sector, top, bottom, all }) => [sector, top, bottom, all]),
    },
  };
}
