import { eigenScratch, leadingEigenvectors } from './eigen';
import { gemm, gemmScratch } from './gemm';
import { at, madd, roundUp, upTo } from './simd';

export function svdScratch(series: i32, span: i32, rank: i32): i32 {
  const line = roundUp(span, 4);
  return span * roundUp(series, 4) + (span + rank) * line + eigenScratch(span) + gemmScratch(max(span, rank), 256);
}

/** With Z the standardised window, [series, span]: the eigenvectors V of ZᵀZ give those of ZZᵀ as Z·V·Σ⁻¹. */
// prettier-ignore
export function rollingSvd(
  steps: i32, series: i32, span: i32, rank: i32, flat: f32, values: usize, included: usize, out: usize, scratch: usize,
): void {
  const line = roundUp(span, 4);
  const zRow = <usize>roundUp(series, 4) << 2;
  const z = scratch;
  const gram = z + span * zRow;
  const vectors = at(gram, span * line);
  const eigenWork = at(vectors, rank * line);
  const work = at(eigenWork, eigenScratch(span));
  for (let step = 0; step < steps; step++) {
    standardise(series, span, flat, at(values, step * series), at(included, step * series), z, zRow);
    memory.fill(gram, 0, <usize>(span * line) << 2);
    gemm(span, span, series, z, zRow, 4, z, 4, zRow, gram, line << 2, 0, 0, work);
    leadingEigenvectors(span, rank, gram, vectors, eigenWork);
    gemm(series, rank, span, z, 4, zRow, vectors, 4, line << 2, at(out, step * series * rank), rank << 2, 0, 0, work);
  }
}

/** Centres each series and scales it to unit length, or to zero if it is flat or not included. */
function standardise(series: i32, span: i32, flat: f32, values: usize, included: usize, z: usize, zRow: usize): void {
  for (let j = 0; j < series; j += 4) {
    // Measuring from the first value makes a constant series exactly zero.
    const origin = v128.load(at(values, j));
    let total = f32x4.splat(0);
    for (let t = 0; t < span; t++) {
      const value = upTo(f32x4.sub(v128.load(at(values, t * series + j)), origin), series - j);
      v128.store(at(z + t * zRow, j), value);
      total = f32x4.add(total, value);
    }
    const mean = f32x4.div(total, f32x4.splat(<f32>span));
    let squares = f32x4.splat(0);
    for (let t = 0; t < span; t++) {
      const value = f32x4.sub(v128.load(at(z + t * zRow, j)), mean);
      squares = madd(value, value, squares);
    }
    const moving = f32x4.gt(squares, f32x4.splat(flat * flat * <f32>span));
    const scale = v128.and(f32x4.div(v128.load(at(included, j)), f32x4.sqrt(squares)), moving);
    for (let t = 0; t < span; t++) {
      v128.store(at(z + t * zRow, j), f32x4.mul(f32x4.sub(v128.load(at(z + t * zRow, j)), mean), scale));
    }
  }
}
