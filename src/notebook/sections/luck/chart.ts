import { range } from '../../../common/arrays.ts';
import { percent } from '../../../common/format.ts';
import { axis, bars, COLOURS, faded, guide, type Chart } from '../../charts/chart.ts';

const [LOW, HIGH, BIN] = [0.44, 0.62, 0.004];

export function luckChart(chance: number[], acc: number): Chart {
  const centres = range(0, Math.round((HIGH - LOW) / BIN)).map((bin) => LOW + (bin + 0.5) * BIN);
  const counts = centres.map(
    (centre) => chance.filter((value) => centre - BIN / 2 <= value && value < centre + BIN / 2).length,
  );
  const label = (text: string, x: number, y: number, color: string) => ({
    text,
    x,
    y,
    yref: 'paper' as const,
    // Each label stands on the side of its line that is away from the other.
    xanchor: x < Math.max(acc, 0.53) ? ('right' as const) : ('left' as const),
    showarrow: false,
    font: { color, weight: 600 },
  });
  return {
    data: [bars('With its days shuffled', centres, counts, faded(COLOURS.grey, 0.7))],
    layout: {
      xaxis: axis('Test accuracy', {
        tickformat: '.0%',
        hoverformat: '.1%',
        range: [Math.min(LOW, acc - 0.05), Math.max(HIGH, acc + 0.04)],
      }),
      yaxis: axis('Shuffles', { range: [0, 1.3 * Math.max(...counts)] }),
      bargap: 0.05,
      shapes: [guide('x', 0.53, COLOURS.orange), { ...guide('x', acc), line: { color: COLOURS.blue, width: 3 } }],
      annotations: [label(` CRAFT: ${percent(acc)} `, acc, 1, COLOURS.blue), label('53%', 0.53, 0.85, COLOURS.orange)],
    },
  };
}
