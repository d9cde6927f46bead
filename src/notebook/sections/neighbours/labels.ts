import { COLOURS, dots, type Trace } from '../../charts/chart.ts';

const CHARACTER = 0.68;

/** Where a label may lie, and which way that is from its dot. */
const SIDES = [
  ['top center', 0, 1],
  ['bottom center', 0, -1],
  ['middle right', 1, 0],
  ['middle left', -1, 0],
  ['top right', 1, 1],
  ['top left', -1, 1],
  ['bottom right', 1, -1],
  ['bottom left', -1, -1],
] as const;

export interface Label {
  /** Along the axes. */
  x: number;
  y: number;
  text: string;
  /** In pixels. */
  fontSize: number;
  radius: number;
  /** It may cover dots, if it must. */
  needed?: boolean;
  /** It is bold, and its dot has a ring. */
  picked?: boolean;
}

type Box = [x: number, y: number, halfWidth: number, halfHeight: number];

/** The labels that have room, given the pixels in a unit of each axis. Earlier ones choose first. */
export function labelTrace(all: Label[], xScale: number, yScale: number): Trace {
  const sides = placeLabels(all.map((label) => ({ ...label, x: label.x * xScale, y: label.y * yScale })));
  const labels = all.filter((_, index) => sides[index]);
  const each = <Value>(pick: (label: Label) => Value) => labels.map(pick);
  return dots(
    '',
    each(({ x }) => x),
    each(({ y }) => y),
    'transparent',
    {
      mode: 'text+markers',
      marker: {
        size: each(({ radius }) => 2 * radius),
        opacity: 1,
        line: { width: each(({ picked }) => (picked ? 2 : 0)), color: COLOURS.grey },
      },
      text: each(({ text }) => text),
      textposition: sides.filter(Boolean),
      textfont: { size: each(({ fontSize }) => fontSize), weight: each(({ picked }) => (picked ? 700 : 400)) },
      cliponaxis: false,
      hoverinfo: 'skip',
      showlegend: false,
    } as unknown as Trace,
  );
}

/** For each label in turn, a side of its dot on which it covers no earlier label, and fewest dots. */
function placeLabels(labels: Label[]): ((typeof SIDES)[number][0] | undefined)[] {
  const overlaps = (a: Box, b: Box) => Math.abs(a[0] - b[0]) < a[2] + b[2] && Math.abs(a[1] - b[1]) < a[3] + b[3];
  const dotBoxes = labels.map(({ x, y, radius }): Box => [x, y, radius, radius]);
  const taken: Box[] = [];
  return labels.map(({ x, y, text, fontSize, radius, needed }) => {
    const [halfWidth, halfHeight] = [(CHARACTER * fontSize * text.length) / 2, fontSize / 2];
    const [best] = SIDES.map(([side, across, up]) => {
      const box: Box = [
        x + across * (radius + 2 + halfWidth),
        y + up * (radius + 2 + halfHeight),
        halfWidth,
        halfHeight,
      ];
      return { side, box, covered: dotBoxes.filter((dot) => overlaps(box, dot)).length };
    })
      .filter(({ box, covered }) => (needed || !covered) && !taken.some((other) => overlaps(box, other)))
      .sort((a, b) => a.covered - b.covered);
    if (best) taken.push(best.box);
    return best?.side;
  });
}
