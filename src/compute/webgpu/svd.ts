// With Z the standardised window, [series, span]: the eigenvectors V of ZᵀZ give those of ZZᵀ as Z·V·Σ⁻¹.
import type { RollingSvd } from '../kernels.ts';
import * as tf from '../tf.ts';
import { WORKGROUP, type Launcher } from './launcher.ts';
import { product } from './product.ts';

/** The largest matrix that fits the 16 KB of workgroup memory that every device has. */
const MAX_SHARED_SPAN = 62;

/**
 * Windows resets a GPU that is busy for two seconds, so the steps are submitted in blocks. This bounds a block's steps
 * times span³, which the work grows with: 155 steps at a span of 60.
 */
const BLOCK_WORK = 2 ** 25;

export function rollingSvd(
  gpu: Launcher,
  values: tf.Tensor,
  included: tf.Tensor,
  out: tf.Tensor,
  spec: RollingSvd,
): void {
  const [steps, series] = included.shape;
  const most = Math.max(1, Math.floor(BLOCK_WORK / spec.span ** 3));
  for (let first = 0; first < steps; first += most) {
    tf.tidy(() => {
      const block = decompose(gpu, { values, included }, first, Math.min(most, steps - first), spec);
      gpu.copy(block, 0, out, first * series * spec.rank, block.size);
    });
    gpu.backend.commands.submit();
  }
}

function decompose(
  gpu: Launcher,
  reads: Record<'values' | 'included', tf.Tensor>,
  first: number,
  steps: number,
  { span, rank, flat }: RollingSvd,
): tf.Tensor {
  const series = reads.included.shape[1]!;
  const [z, gram, vectors] = [series, span, rank].map((side) => gpu.empty([steps, span * side]));
  const out = gpu.empty([steps, series, rank]);
  gpu.run({
    shader: standardiseShader,
    variant: null,
    threads: steps * series,
    reads,
    writes: { z },
    integers: { first, steps, series, span },
    floats: { flat },
  });
  product(gpu, z, z, gram, { m: span, n: span, k: series, transposeB: true, batch: steps });
  const threads = steps * WORKGROUP;
  gpu.run({
    shader: jacobiShader,
    variant: span,
    threads,
    reads: { gram },
    writes: {
      vectors,
      ...(span > MAX_SHARED_SPAN && { matrix: [gpu.empty([steps, span, 4 * Math.ceil(span / 4)]), 'vec4f'] }),
    },
    integers: { steps, rank },
  });
  product(gpu, z, vectors, out, { m: series, n: rank, k: span, transposeA: true, batch: steps });
  return out;
}

/** Measuring from the first value makes a constant series exactly zero. */
const standardiseShader = () => /* wgsl */ `
  fn run(group: u32, lane: u32) {
    let id = threadOf(group, lane);
    if (id >= u.steps * u.series) { return; }
    let cell = u.first * u.series + id;
    let origin = values[cell];
    var mean = 0.0;
    for (var t = 0u; t < u.span; t++) { mean += values[cell + t * u.series] - origin; }
    mean /= f32(u.span);
    var squares = 0.0;
    for (var t = 0u; t < u.span; t++) { let centred = values[cell + t * u.series] - origin - mean; squares += centred * centred; }
    let scale = select(0, included[cell] * inverseSqrt(max(squares, 1e-30)), squares > u.flat * u.flat * f32(u.span));
    let first = id / u.series * u.span * u.series + id % u.series;
    for (var t = 0u; t < u.span; t++) { z[first + t * u.series] = (values[cell + t * u.series] - origin - mean) * scale; }
  }`;

/**
 * One-sided Jacobi, a workgroup per matrix. Rotating pairs of columns until all are orthogonal leaves each as an
 * eigenvector times its eigenvalue. A round-robin schedule gives every thread its own pair in each round.
 */
function jacobiShader(span: number): string {
  const shared = span <= MAX_SHARED_SPAN;
  // Rows 4t to 4t + 3 of a column.
  const entry = (column: string) => `matrix[base + t * N + ${column}]`;
  return /* wgsl */ `
    const N = ${span}u;
    const QUADS = (N + 3) / 4;
    const EVEN_N = N + N % 2;
    ${shared ? 'var<workgroup> matrix: array<vec4f, QUADS * N>;' : ''}
    var<workgroup> lengths: array<f32, N>;
    var<workgroup> rotated: atomic<u32>;
    var<workgroup> again: u32;

    fn orthogonalise(base: u32, p: u32, q: u32, negligible: f32) {
      var pp = 0.0; var qq = 0.0; var pq = 0.0;
      for (var t = 0u; t < QUADS; t++) {
        let x = ${entry('p')}; let y = ${entry('q')};
        pp += dot(x, x); qq += dot(y, y); pq += dot(x, y);
      }
      if (min(pp, qq) <= negligible || abs(pq) <= 1e-6 * sqrt(pp) * sqrt(qq)) { return; }
      let zeta = (qq - pp) / (2 * pq);
      let tangent = select(-1.0, 1.0, zeta >= 0) / (abs(zeta) + sqrt(1 + zeta * zeta));
      let c = inverseSqrt(1 + tangent * tangent);
      for (var t = 0u; t < QUADS; t++) {
        let x = ${entry('p')}; let y = ${entry('q')};
        ${entry('p')} = c * (x - tangent * y);
        ${entry('q')} = c * (tangent * x + y);
      }
      atomicStore(&rotated, 1);
    }

    fn run(group: u32, lane: u32) {
      if (group >= u.steps) { return; }
      let base = ${shared ? '0u' : 'group * QUADS * N'};
      var trace = 0.0;
      for (var t = 0u; t < N; t++) { trace += gram[(group * N + t) * N + t]; }
      for (var i = lane; i < QUADS * N; i += ${WORKGROUP}) {
        var quad = vec4f();
        let top = i / N * 4;
        for (var r = top; r < min(top + 4, N); r++) { quad[r - top] = gram[(group * N + r) * N + i % N]; }
        matrix[base + i] = quad;
      }

      for (var sweep = 0; sweep < 20; sweep++) {
        for (var turn = 0u; turn < EVEN_N - 1; turn++) {
          ${shared ? 'workgroupBarrier();' : 'storageBarrier();'}
          for (var pair = lane; pair < EVEN_N / 2; pair += ${WORKGROUP}) {
            let p = (turn + pair) % (EVEN_N - 1);
            let q = select((turn + EVEN_N - 1 - pair) % (EVEN_N - 1), EVEN_N - 1, pair == 0);
            if (q < N) { orthogonalise(base, p, q, 1e-14 * trace * trace); }
          }
        }
        workgroupBarrier();
        if (lane == 0) { again = atomicExchange(&rotated, 0); }
        if (workgroupUniformLoad(&again) == 0) { break; }
      }
      storageBarrier();

      for (var column = lane; column < N; column += ${WORKGROUP}) {
        var squares = 0.0;
        for (var t = 0u; t < QUADS; t++) { squares += dot(${entry('column')}, ${entry('column')}); }
        lengths[column] = sqrt(squares);
      }
      workgroupBarrier();
      for (var column = lane; column < N; column += ${WORKGROUP}) {
        let value = lengths[column];
        var largest = 0.0;
        var place = 0u;
        for (var other = 0u; other < N; other++) {
          largest = max(largest, lengths[other]);
          place += u32(lengths[other] > value || (lengths[other] == value && other < column));
        }
        if (place >= u.rank) { continue; }
        var scale = 0.0;
        if (value > 1e-5 * largest) { scale = inverseSqrt(value) / value; }
        for (var row = 0u; row < N; row++) {
          let t = row / 4;
          vectors[(group * N + row) * u.rank + place] = ${entry('column')}[row % 4] * scale;
        }
      }
    }`;
}
