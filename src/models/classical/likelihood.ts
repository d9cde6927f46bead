const LOG_TWO_PI = Math.log(2 * Math.PI);

/** Of n independent errors, from the sums of their log variances and of their squares over their variances. */
export function gaussianLogLik(n: number, logVariances: number, squares: number): number {
  return -(n * LOG_TWO_PI + logVariances + squares) / 2;
}

/** The same where the variances are known only up to a factor σ², which takes its most likely value. */
export function concentrated(n: number, logVariances: number, squares: number): { sigma2: number; logLik: number } {
  const sigma2 = squares / n;
  return { sigma2, logLik: gaussianLogLik(n, logVariances + n * Math.log(sigma2), n) };
}

/** A sum of logarithms, kept as a product for as long as that is safe: a logarithm a day would dominate a fit. */
export class LogSum {
  private logs = 0;
  private product = 1;

  add(value: number): void {
    this.product *= value;
    if (this.product > 1e-100 && this.product < 1e100) return;
    this.logs = this.total();
    this.product = 1;
  }

  total(): number {
    return this.logs + Math.log(this.product);
  }
}
