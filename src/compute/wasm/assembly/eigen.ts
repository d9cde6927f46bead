// Eigenvectors of a small symmetric matrix: Householder reflections make it tridiagonal, and implicit QR steps
// diagonalise that (Golub and Van Loan, Matrix Computations, section 8.3). Rows are `line` numbers apart.
import { addScaled, at, dot, madd, roundUp } from './simd';

// @inline
function get(vector: usize, index: i32): f64 {
  return load<f64>(vector + ((<usize>index) << 3));
}

// @inline
function set(vector: usize, index: i32, value: f64): void {
  store<f64>(vector + ((<usize>index) << 3), value);
}

export function eigenScratch(n: i32): i32 {
  return (n + 5) * roundUp(n, 4);
}

/**
 * Writes the `count` leading eigenvectors of `matrix` as rows of `vectors`, each divided by the root of its eigenvalue.
 * Rows are n rounded up to 4 long, and zero-filled. A negligible eigenvalue gives a row of zeros. Destroys `matrix`.
 */
export function leadingEigenvectors(n: i32, count: i32, matrix: usize, vectors: usize, scratch: usize): void {
  const line = roundUp(n, 4);
  const diagonal = scratch;
  const offDiagonal = at(diagonal, 2 * line);
  const work = at(offDiagonal, 2 * line);
  const basis = at(work, line);
  tridiagonalise(n, line, matrix, diagonal, offDiagonal, work);
  diagonalise(n, line, diagonal, offDiagonal, basis);

  memory.fill(vectors, 0, (<usize>(count * line)) << 2);
  let negligible: f64 = 0;
  for (let rank = 0; rank < count; rank++) {
    let best = 0;
    for (let i = 1; i < n; i++) if (get(diagonal, i) > get(diagonal, best)) best = i;
    const value = get(diagonal, best);
    if (value <= negligible) break;
    if (rank == 0) negligible = 1e-5 * value;
    set(diagonal, best, 0);

    const vector = at(vectors, rank * line);
    addScaled(vector, at(basis, best * line), <f32>(1 / sqrt(value)), line);
    for (let i = n - 3; i >= 0; i--) {
      const mirror = at(matrix, i * line);
      addScaled(vector, mirror, -dot(vector, mirror, line), line);
    }
  }
}

/** Leaves in row i of the matrix the vector v of reflection i, which is I − v·vᵀ. */
function tridiagonalise(n: i32, line: i32, matrix: usize, diagonal: usize, offDiagonal: usize, w: usize): void {
  for (let i = 0; i < n; i++) {
    const v = at(matrix, i * line);
    set(diagonal, i, load<f32>(at(v, i)));
    if (i == n - 1) break;
    const head = load<f32>(at(v, i + 1));
    set(offDiagonal, i, head);
    if (i == n - 2) continue;

    memory.fill(v, 0, (<usize>(i + 1)) << 2);
    const norm = copysign<f32>(sqrt<f32>(dot(v, v, line)), head);
    if (abs(norm) < 1e-12) {
      memory.fill(v, 0, (<usize>line) << 2);
      continue;
    }
    set(offDiagonal, i, -norm);
    store<f32>(at(v, i + 1), head + norm);
    const from = (i + 1) & ~3;
    const scale = f32x4.splat(1 / sqrt<f32>(norm * (norm + head)));
    for (let j = from; j < line; j += 4) v128.store(at(v, j), f32x4.mul(v128.load(at(v, j)), scale));

    // A ← A − v·wᵀ − w·vᵀ, where w = A·v − (vᵀ·A·v / 2)·v
    memory.fill(w, 0, (<usize>line) << 2);
    for (let r = i + 1; r < n; r++) store<f32>(at(w, r), dot(at(matrix, r * line + from), at(v, from), line - from));
    addScaled(w, v, -dot(w, v, line) / 2, line);
    for (let r = i + 1; r < n; r++) {
      const vr = v128.load32_splat(at(v, r));
      const wr = v128.load32_splat(at(w, r));
      for (let j = from; j < line; j += 4) {
        const change = madd(vr, v128.load(at(w, j)), f32x4.mul(wr, v128.load(at(v, j))));
        v128.store(at(matrix, r * line + j), f32x4.sub(v128.load(at(matrix, r * line + j)), change));
      }
    }
  }
}

/** Leaves the eigenvalues in `d`, and the tridiagonal matrix's eigenvectors as the rows of `basis`. */
function diagonalise(n: i32, line: i32, d: usize, e: usize, basis: usize): void {
  memory.fill(basis, 0, (<usize>(n * line)) << 2);
  let tolerance: f64 = 0;
  for (let i = 0; i < n; i++) {
    store<f32>(at(basis, i * line + i), 1);
    tolerance = max(tolerance, 1e-8 * abs(get(d, i)));
  }

  // Convergence takes about two steps an eigenvalue; the bound only guards against NaN.
  for (let last = n - 1, steps = 0; last > 0 && steps < 30 * n;) {
    let first = last;
    while (first > 0 && abs(get(e, first - 1)) > tolerance) first--;
    if (first == last) {
      last--;
      continue;
    }
    steps++;
    const half = (get(d, last - 1) - get(d, last)) / 2;
    const corner = get(e, last - 1) * get(e, last - 1);
    const shift = get(d, last) - corner / (half + copysign(sqrt(half * half + corner), half));

    let x = get(d, first) - shift;
    let bulge = get(e, first);
    for (let i = first; i < last; i++) {
      const radius = sqrt(x * x + bulge * bulge);
      const c = x / radius;
      const s = bulge / radius;
      if (i > first) set(e, i - 1, radius);
      const q = s * (get(d, i + 1) - get(d, i)) + 2 * c * get(e, i);
      set(d, i, get(d, i) + s * q);
      set(d, i + 1, get(d, i + 1) - s * q);
      x = c * q - get(e, i);
      set(e, i, x);
      if (i + 1 < last) {
        bulge = s * get(e, i + 1);
        set(e, i + 1, c * get(e, i + 1));
      }
      rotate(at(basis, i * line), at(basis, (i + 1) * line), line, f32x4.splat(<f32>c), f32x4.splat(<f32>s));
    }
  }
}

// @inline
function rotate(upper: usize, lower: usize, count: i32, c: v128, s: v128): void {
  for (let j = 0; j < count; j += 4) {
    const x = v128.load(at(upper, j));
    const y = v128.load(at(lower, j));
    v128.store(at(upper, j), madd(c, x, f32x4.mul(s, y)));
    v128.store(at(lower, j), f32x4.sub(f32x4.mul(c, y), f32x4.mul(s, x)));
  }
}
