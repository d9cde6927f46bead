import { faded, line, type Trace } from './chart.ts';

/** The shaded area between a low and a high value at each x. It has a legend entry if it has a name. */
export function ribbon(name: string, points: { x: number; range: [number, number] }[], colour: string): Trace {
  const outline = [
    ...points.map(({ x, range }) => [x, range[1]]),
    ...points.toReversed().map(({ x, range }) => [x, range[0]]),
  ];
  const [x, y] = [0, 1].map((axis) => outline.map((point) => point[axis]));
  const style = { fill: 'toself', fillcolor: faded(colour, 0.2), line: { width: 0 }, hoverinfo: 'skip' } as const;
  return line(name, x, y, colour, { ...style, showlegend: Boolean(name) });
}
