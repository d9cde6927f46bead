/**
 * Running sums over pairs (x, y) that skip any pair with a missing value. They are taken about the first pair, so a
 * constant input has a deviation of exactly 0 whatever its size.
 */
export class Moments {
  count = 0;
  private x0 = NaN;
  private y0 = NaN;
  private x = NaN;
  private y = NaN;
  private xx = NaN;
  private yy = NaN;
  private xy = NaN;

  add(x: number, y = 0): void {
    if (!Number.isFinite(x + y)) return;
    if (this.count++ === 0) {
      this.x0 = x;
      this.y0 = y;
      this.x = this.y = this.xx = this.yy = this.xy = 0;
    }
    const dx = x - this.x0;
    const dy = y - this.y0;
    this.x += dx;
    this.y += dy;
    this.xx += dx * dx;
    this.yy += dy * dy;
    this.xy += dx * dy;
  }

  /** Of x. */
  mean(): number {
    return this.x0 + this.x / this.count;
  }

  /** Of x, with divisor n − 1. */
  deviation(): number {
    return Math.sqrt(this.covariance(this.xx, this.x, this.x));
  }

  /** Pearson's. NaN if either deviation is 0. */
  correlation(): number {
    const ofX = this.deviation();
    const ofY = Math.sqrt(this.covariance(this.yy, this.y, this.y));
    return ofX > 0 && ofY > 0 ? this.covariance(this.xy, this.x, this.y) / (ofX * ofY) : NaN;
  }

  /** Of the least-squares line of x on y. */
  slope(): number {
    return this.covariance(this.xy, this.x, this.y) / this.covariance(this.yy, this.y, this.y);
  }

  private covariance(products: number, a: number, b: number): number {
    return (products - (a * b) / this.count) / (this.count - 1);
  }
}
