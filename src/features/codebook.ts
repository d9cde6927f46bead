// k-means. Price segments have heavy tails, so the start matters more than the number of passes: we draw three times
// too many centres as k-means‖ does (Bahmani et al., 2012), merge them by Ward's rule, and finish with Lloyd's passes.
import { InputError } from '../common/errors.ts';
import { Random } from '../common/random.ts';
import { NearestSearch } from './nearest.ts';
import { countOf, squaredDistance, type Points } from './segments.ts';
import { mergeClusters, type Clusters } from './ward.ts';

const SURPLUS = 3;
const DRAWS = 5;
/** Each pass moves a centre this many times the way to its mean. Anything under 2 still lowers the error, and sooner. */
const OVERSHOOT = 1.85;
const MOST_PASSES = 25;
const POLISHING_PASSES = 2;
/** Stop when a pass lowers the error by less than this fraction. */
const SETTLED = 1e-3;

/**
 * k centroids, [k, width], in ascending order of their last value. One codebook serves all seeds. Of more than `most`
 * points, it is fitted on a random sample of that many, and then polished on all.
 */
export async function fitCodebook(points: Points, k: number, most = Infinity): Promise<Float32Array> {
  const count = countOf(points);
  if (k > count) {
    throw new InputError(
      `k = ${k} is more than the ${count} segments in the training days. Lower k, or load more stocks or earlier days.`,
      'bad-setting',
      ['k'],
    );
  }
  const search = new NearestSearch(points);
  try {
    const sampled = count > most;
    const start = sampled ? await fitCodebook(sampleOf(points, most), k) : await firstCentres(points, search, k);
    return byLastValue(await lloyd(points, search, start, sampled ? POLISHING_PASSES : MOST_PASSES), points.width);
  } finally {
    search.dispose();
  }
}

function sampleOf(points: Points, size: number): Points {
  const { values, width } = points;
  const [random, step] = [new Random(0), countOf(points) / size];
  const sample = new Float32Array(size * width);
  for (let row = 0; row < size; row++) {
    const from = Math.floor((row + random.uniform()) * step) * width;
    for (let c = 0; c < width; c++) sample[row * width + c] = values[from + c];
  }
  return { values: sample, width };
}

async function firstCentres(points: Points, search: NearestSearch, k: number): Promise<Float32Array> {
  const drawn = await drawClusters(points, search, SURPLUS * k);
  const distinct = drawn.sizes.filter(Boolean).length;
  if (k <= distinct) return mergeClusters(drawn, k);
  throw new InputError(
    `k = ${k} is more than the ${distinct} different segments in the training days. Lower k, or check that the prices move.`,
    'bad-setting',
    ['k'],
  );
}

async function lloyd(
  points: Points,
  search: NearestSearch,
  centres: Float32Array,
  passes: number,
): Promise<Float32Array> {
  let energy = 0;
  for (let i = 0; i < points.values.length; i++) energy += points.values[i] * points.values[i];
  for (let pass = 0, aims = centres, error = Infinity; pass < passes; pass++) {
    const { means, sizes } = average(points, await search.among(aims), aims);
    const before = error;
    error = energy - means.reduce((total, x, i) => total + sizes[Math.floor(i / points.width)] * x * x, 0);
    if (error < before) centres = Float32Array.from(means);
    if (before - error <= SETTLED * error) break;
    aims = aims.map((aim, i) => aim + OVERSHOOT * (means[i] - aim));
  }
  return centres;
}

/** Draws points in rounds, each with a chance in proportion to its squared distance from those drawn before. */
async function drawClusters(points: Points, search: NearestSearch, wanted: number): Promise<Clusters> {
  const { values, width } = points;
  const random = new Random(0);
  const distances = new Float64Array(countOf(points)).fill(Infinity);
  const owners = new Int32Array(distances.length);
  const centres: number[] = [];
  const row = (point: number) => [...values.subarray(point * width, (point + 1) * width)];

  let picks = [random.below(distances.length)];
  while (picks.length) {
    const [first, fresh] = [centres.length / width, Float32Array.from(picks.flatMap(row))];
    const nearest = await search.among(fresh);
    let total = 0;
    for (let point = 0; point < distances.length; point++) {
      const distance = squaredDistance(values, point, fresh, nearest[point], width);
      if (distance < distances[point]) [distances[point], owners[point]] = [distance, first + nearest[point]];
      total += distances[point];
    }
    for (const value of fresh) centres.push(value);
    const lacking = wanted - centres.length / width;
    picks = drawByWeight(distances, total, Math.min(lacking, Math.ceil(wanted / DRAWS)), random);
  }
  return average(points, owners, centres);
}

/** Systematic sampling: up to `count` different indices, at even steps along the running total. */
function drawByWeight(weights: Float64Array, total: number, count: number, random: Random): number[] {
  const picks = [];
  const step = total / count;
  let toGo = step * random.uniform();
  for (let index = 0; index < weights.length && picks.length < count && total > 0; index++) {
    toGo -= weights[index];
    if (toGo >= 0) continue;
    picks.push(index);
    toGo = step + (toGo % step);
  }
  return picks;
}

/** The mean of each centre's points. A centre with none stays where it was. */
function average({ values, width }: Points, owners: Int32Array, centres: ArrayLike<number>): Clusters {
  const sums = new Float64Array(centres.length);
  const sizes = new Float64Array(centres.length / width);
  for (let point = 0; point < owners.length; point++) {
    const owner = owners[point];
    sizes[owner]++;
    for (let c = 0; c < width; c++) sums[owner * width + c] += values[point * width + c];
  }
  const sizeAt = (index: number) => sizes[Math.floor(index / width)];
  return { sizes, means: sums.map((total, index) => (sizeAt(index) ? total / sizeAt(index) : centres[index])) };
}

function byLastValue(centres: Float32Array, width: number): Float32Array {
  const rows = Array.from({ length: centres.length / width }, (_, i) => [...centres.slice(i * width, (i + 1) * width)]);
  return Float32Array.from(rows.sort((a, b) => a[width - 1] - b[width - 1]).flat());
}
