import { range } from '../common/arrays.ts';
import { squaredDistance } from './segments.ts';

export interface Clusters {
  sizes: Float64Array;
  /** [clusters, width] */
  means: Float64Array;
}

/** Ward's rule: merges the pair that adds least to the squared error until k are left. Returns their means. */
export function mergeClusters({ sizes, means }: Clusters, k: number): Float32Array {
  const width = means.length / sizes.length;
  const alive = range(0, sizes.length).filter((cluster) => sizes[cluster] > 0);
  const partners = new Int32Array(sizes.length);
  const costs = new Float64Array(sizes.length);

  const findPartner = (a: number) => {
    costs[a] = Infinity;
    for (const b of alive) {
      const cost = ((sizes[a] * sizes[b]) / (sizes[a] + sizes[b])) * squaredDistance(means, a, means, b, width);
      if (b !== a && cost < costs[a]) [costs[a], partners[a]] = [cost, b];
    }
  };
  alive.forEach(findPartner);

  while (alive.length > k) {
    const kept = alive.reduce((best, cluster) => (costs[cluster] < costs[best] ? cluster : best));
    const gone = partners[kept];
    const share = sizes[gone] / (sizes[kept] += sizes[gone]);
    for (let c = 0; c < width; c++)
      means[kept * width + c] += share * (means[gone * width + c] - means[kept * width + c]);
    alive.splice(alive.indexOf(gone), 1);
    // A merged cluster is no cheaper a partner than the cheaper of its halves, so the other pairings stand.
    alive.filter((cluster) => partners[cluster] === kept || partners[cluster] === gone).forEach(findPartner);
  }
  return Float32Array.from(alive.flatMap((cluster) => [...means.subarray(cluster * width, (cluster + 1) * width)]));
}
