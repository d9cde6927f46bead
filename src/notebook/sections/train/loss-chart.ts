import { chunks, mean, range } from '../../../common/arrays.ts';
import type { Curves, LossRecord } from '../../../training/train.ts';
import { axis, COLOURS, dots, line, type Chart, type Trace } from '../../charts/chart.ts';

const CURVE_POINTS = 60;

interface Panel extends Pick<Curves, 'losses' | 'validationLosses'> {
  title: string;
  noSkill?: number | null;
}

/** The movement loss above the token loss, or their weighted sum for a run that did not keep them apart. */
export function lossChart(record: LossRecord, epochs: number, kept?: number): Chart {
  const { stepsPerEpoch } = record;
  const stride = Math.ceil((epochs * stepsPerEpoch) / CURVE_POINTS);
  const panels = panelsOf(record);
  const data = panels.flatMap(({ title, losses, validationLosses, noSkill }, panel) => {
    const parts = chunks([...losses], stride);
    const ends = parts.map((part, index) => (index * stride + part.length) / stepsPerEpoch);
    const marked = { cliponaxis: false, marker: { size: 9 } };
    const traces: Trace[] = [
      line('Batches', ends, parts.map(mean), COLOURS.blue),
      line('Validation', range(1, validationLosses.length + 1), validationLosses, COLOURS.orange, {
        ...marked,
        mode: epochs > 30 ? 'lines' : epochs > 1 ? 'lines+markers' : 'markers',
      }),
    ];
    if (noSkill)
      traces.push(line('No skill', [0, epochs], [noSkill, noSkill], COLOURS.grey, { line: { dash: 'dash' } }));
    if (kept && epochs > 1)
      traces.push(
        dots('Kept', [kept], [validationLosses[kept - 1]], COLOURS.orange, {
          ...marked,
          marker: { symbol: 'star', size: 14 },
        }),
      );
    return traces.map((trace) =>
      panel ? { ...trace, name: `${trace.name}, ${title.toLowerCase()}`, yaxis: 'y2', showlegend: false } : trace,
    );
  });
  const [top, bottom] = panels.map(({ title }) => axis(title, { hoverformat: '.4f' }));
  return {
    height: bottom && 340,
    data,
    layout: {
      xaxis: axis('Epoch', { range: [0, epochs], hoverformat: '.2f', anchor: bottom ? 'y2' : 'y' }),
      ...(bottom ? { yaxis: { ...top, domain: [0.54, 1] }, yaxis2: { ...bottom, domain: [0, 0.46] } } : { yaxis: top }),
      showlegend: true,
    },
  };
}

function panelsOf({ losses, validationLosses, movement, movementWeight = 1, noSkill }: LossRecord): Panel[] {
  if (!movement) return [{ title: 'Loss', losses, validationLosses }];
  const ofMovement = {
    title: 'Movement loss',
    losses: movement.losses.map((loss) => loss / movementWeight),
    validationLosses: movement.validationLosses.map((loss) => loss / movementWeight),
    noSkill: noSkill?.movement,
  };
  const ofTokens = {
    title: 'Token loss',
    losses: losses.map((loss, step) => loss - movement.losses[step]),
    validationLosses: validationLosses.map((loss, epoch) => loss - movement.validationLosses[epoch]),
    noSkill: noSkill?.tokens,
  };
  return typeof noSkill?.tokens === 'number' ? [ofMovement, ofTokens] : [ofMovement];
}
