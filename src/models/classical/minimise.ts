// Minimisers that need no derivatives. A cost of NaN counts as infinite.
import { range } from '../../common/arrays.ts';

export interface Minimum {
  point: number[];
  cost: number;
}

/** Costs here are log-likelihoods, in which a difference this small means nothing. */
const TOLERANCE = 1e-7;
const STEPS_A_DIMENSION = 200;

/** From the simplex that `steps` spans at `start`. The result is never worse than the start. */
export function nelderMead(costOf: (point: number[]) => number, start: number[], steps: number[]): Minimum {
  const size = start.length;
  const at = (point: number[]): Minimum => {
    const cost = costOf(point);
    return { point, cost: Number.isFinite(cost) ? cost : Infinity };
  };
  const along = (from: number[], to: number[], share: number) => at(from.map((x, i) => x + share * (to[i] - x)));
  let simplex = range(-1, size).map((axis) => at(start.map((x, i) => (i === axis ? x + steps[i] : x))));

  for (let step = 0; ; step++) {
    simplex.sort((a, b) => a.cost - b.cost || 0);
    const [best, worst] = [simplex[0], simplex[size]];
    if (!(worst.cost - best.cost > TOLERANCE) || step === STEPS_A_DIMENSION * size) return best;
    const centre = start.map(() => 0);
    for (let v = 0; v < size; v++) for (let i = 0; i < size; i++) centre[i] += simplex[v].point[i] / size;

    const reflected = along(centre, worst.point, -1);
    if (reflected.cost < best.cost) {
      simplex[size] = lowest([reflected, along(centre, worst.point, -2)]);
    } else if (reflected.cost < simplex[size - 1].cost) {
      simplex[size] = reflected;
    } else {
      const nearer = lowest([worst, reflected]);
      const contracted = along(centre, nearer.point, 0.5);
      if (contracted.cost < nearer.cost) simplex[size] = contracted;
      else simplex = simplex.map((vertex) => (vertex === best ? best : along(best.point, vertex.point, 0.5)));
    }
  }
}

/** Over [0, 1], ends included: the best of a grid, refined by golden sections between its neighbours. */
export function minimiseShare(costOf: (share: number) => number): number {
  const [cells, golden] = [20, (Math.sqrt(5) - 1) / 2];
  const at = (share: number) => ({ share, cost: costOf(share) });
  const coarse = lowest(range(0, cells + 1).map((cell) => at(cell / cells)));
  let [low, high] = [Math.max(0, coarse.share - 1 / cells), Math.min(1, coarse.share + 1 / cells)];
  let [left, right] = [at(high - golden * (high - low)), at(low + golden * (high - low))];
  while (high - low > 1e-7) {
    if (left.cost < right.cost) {
      high = right.share;
      [left, right] = [at(high - golden * (high - low)), left];
    } else {
      low = left.share;
      [left, right] = [right, at(low + golden * (high - low))];
    }
  }
  return lowest([coarse, left, right]).share;
}

/** The first wins a tie. */
export function lowest<Item extends { cost: number }>(items: Item[]): Item {
  return items.reduce((best, item) => (item.cost < best.cost ? item : best));
}
