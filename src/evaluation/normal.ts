// The standard normal distribution.

const FRACTION_TERMS = 60;

/** P(Z > z), to about 12 significant digits however far out. */
export function upperTail(z: number): number {
  if (z < 0) return 1 - upperTail(-z);
  const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
  if (z < 3) {
    // Φ(z) − ½ = φ(z)·(z + z³/3 + z⁵/(3·5) + …)
    let total = 0;
    for (let term = z, odd = 3; term > 1e-17; term *= (z * z) / odd, odd += 2) total += term;
    return 0.5 - density * total;
  }
  // Laplace's continued fraction: φ(z)/(z + 1/(z + 2/(z + …)))
  let denominator = z;
  for (let k = FRACTION_TERMS; k > 0; k--) denominator = z + k / denominator;
  return density / denominator;
}

export function bothTails(z: number): number {
  return 2 * upperTail(Math.abs(z));
}

/** The z that is as far out as Student's t with these degrees of freedom (Wallace, 1959). */
export function normalFromStudent(t: number, freedom: number): number {
  return (Math.sign(t) * Math.sqrt(freedom * Math.log1p((t * t) / freedom)) * (8 * freedom + 1)) / (8 * freedom + 3);
}

/** The z with P(Z > z) = p, by bisection. */
export function upperQuantile(p: number): number {
  let [low, high] = [-40, 40];
  while (high - low > 1e-12) {
    const middle = (low + high) / 2;
    if (upperTail(middle) > p) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}

/** Student's t for an error that is estimated from this many blocks, by its expansion about the normal quantile. */
export function criticalValue(tail: number, blocks = Infinity): number {
  const [z, freedom] = [upperQuantile(tail), Math.max(1, blocks - 1)];
  return z + (z ** 3 + z) / (4 * freedom) + (5 * z ** 5 + 16 * z ** 3 + 3 * z) / (96 * freedom ** 2);
}
