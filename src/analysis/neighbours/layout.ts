// Moves dots by t-SNE's forces: neighbours attract, and all dots repel. It reads only the order of each stock's
// neighbours, and uses only arithmetic that every JavaScript engine rounds alike.
import { range, sum } from '../../common/arrays.ts';

const MOMENTUM = 0.7;
/** A weak pull to the centre, which keeps the gaps between clusters from dwarfing the clusters. */
const GRAVITY = 0.04;
/** In a larger market, each step repels only a share of the pairs, and so much the harder. */
const MOST_PARTNERS = 250;

/** Changes x and y in place. `nearest` lists each dot's neighbours, nearest first. `pull` strengthens their attraction. */
export function relax(x: Float64Array, y: Float64Array, nearest: number[][], steps: number, pull = 1): void {
  const n = x.length;
  if (n < 2) return;
  const stride = Math.ceil(n / MOST_PARTNERS);
  const weights = range(0, nearest[0].length).map((place) => 1 / (place + 2));
  const attraction = 0.5 / sum(weights);
  const [vx, vy, pushX, pushY] = [0, 0, 0, 0].map(() => new Float64Array(n));
  for (let step = 0; step < steps; step++) {
    let total = 0;
    for (let i = 0; i < n; i++) {
      let fx = 0;
      let fy = 0;
      for (let j = (i + step) % stride; j < i; j += stride) {
        const dx = x[i] - x[j];
        const dy = y[i] - y[j];
        const q = 1 / (1 + dx * dx + dy * dy);
        total += q;
        fx += q * q * dx;
        fy += q * q * dy;
        pushX[j] -= q * q * dx;
        pushY[j] -= q * q * dy;
      }
      pushX[i] = fx;
      pushY[i] = fy;
    }
    for (let from = 0; from < n; from++) {
      for (let place = 0; place < nearest[from].length; place++) {
        const to = nearest[from][place];
        const dx = x[to] - x[from];
        const dy = y[to] - y[from];
        const force = (attraction * weights[place]) / (1 + dx * dx + dy * dy);
        vx[from] += force * dx;
        vy[from] += force * dy;
        vx[to] -= force * dx;
        vy[to] -= force * dy;
      }
    }
    const push = n / (2 * total * pull);
    for (let i = 0; i < n; i++) {
      x[i] += vx[i] += push * pushX[i] - (GRAVITY * x[i]) / Math.sqrt(n);
      y[i] += vy[i] += push * pushY[i] - (GRAVITY * y[i]) / Math.sqrt(n);
      vx[i] *= MOMENTUM;
      vy[i] *= MOMENTUM;
    }
  }
}
