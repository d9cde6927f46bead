/** Mixes whole numbers into one 32-bit seed, so that each use of a run's seed gets a stream of its own. */
export function deriveSeed(...parts: number[]): number {
  return parts.reduce((state, part) => scramble(state + scramble(part + 0x9e3779b9)), 0x2545f491);
}

/** A seeded stream of random numbers (SplitMix32) that is the same in every JavaScript engine. */
export class Random {
  private state: number;

  constructor(...seed: number[]) {
    this.state = deriveSeed(...seed);
  }

  /** Uniform on the open interval (0, 1). */
  uniform(): number {
    this.state = (this.state + 0x9e3779b9) >>> 0;
    return (scramble(this.state) + 0.5) / 2 ** 32;
  }

  /** A whole number from 0 to `count` − 1. */
  below(count: number): number {
    return Math.floor(this.uniform() * count);
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  shuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let last = result.length - 1; last > 0; last--) {
      const pick = this.below(last + 1);
      [result[last], result[pick]] = [result[pick], result[last]];
    }
    return result;
  }
}

function scramble(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  value = Math.imul(value ^ (value >>> 15), 0x735a2d97);
  return (value ^ (value >>> 15)) >>> 0;
}
