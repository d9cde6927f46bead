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

/** All in pixels, with y upward. */
export interface Label {
  x: number;
  y: number;
  text: string;
  fontSize: number;
  radius: number;
}

type Box = [x: number, y: number, halfWidth: number, halfHeight: number];

/** For each label in turn, a side of its dot on which it covers no earlier label, and fewest dots. Undefined if there is none. */
export function placeLabels(labels: Label[]): ((typeof SIDES)[number][0] | undefined)[] {
  const overlaps = (a: Box, b: Box) => Math.abs(a[0] - b[0]) < a[2] + b[2] && Math.abs(a[1] - b[1]) < a[3] + b[3];
  const taken: Box[] = [];
  return labels.map(({ x, y, text, fontSize, radius }) => {
    const [halfWidth, halfHeight] = [(CHARACTER * fontSize * text.length) / 2, fontSize / 2];
    const [best] = SIDES.map(([side, across, up]) => {
      const box: Box = [
        x + across * (radius + 2 + halfWidth),
        y + up * (radius + 2 + halfHeight),
        halfWidth,
        halfHeight,
      ];
      return { side, box, dots: labels.filter((dot) => overlaps(box, [dot.x, dot.y, dot.radius, dot.radius])).length };
    })
      .filter(({ box }) => !taken.some((other) => overlaps(box, other)))
      .sort((a, b) => a.dots - b.dots);
    if (best) taken.push(best.box);
    return best?.side;
  });
}
