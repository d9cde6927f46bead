// A network declares its parameters as a tree, and gets its weights back as a tree of tensors of the same shape.
import { Random } from '../common/random.ts';
import type * as tf from '../compute/tf.ts';

export class Parameter {
  readonly size: number;

  constructor(
    readonly shape: number[],
    /** The start value of an entry. Called for each in turn. */
    readonly start: (random: Random, index: number) => number,
  ) {
    this.size = shape.reduce((size, side) => size * side, 1);
  }
}

export type Parameters = Parameter | Parameters[] | { [name: string]: Parameters | undefined };

export type Weights<P> = P extends Parameter ? tf.Tensor : { [Name in keyof P]: Weights<P[Name]> };

export const uniform = (random: Random, bound: number) => bound * (2 * random.uniform() - 1);

/** For `linear`: [inputs + 1, outputs], with the bias in the last row. By default it starts as PyTorch's does. */
export function dense(inputs: number, outputs: number, bound = inputs ** -0.5, biasBound = bound): Parameter {
  const start = (random: Random, index: number) => uniform(random, index < inputs * outputs ? bound : biasBound);
  return new Parameter([inputs + 1, outputs], start);
}

/** For `project`: [inputs, outputs], with no bias. */
export function matrix(inputs: number, outputs: number, bound = inputs ** -0.5): Parameter {
  return new Parameter([inputs, outputs], (random) => uniform(random, bound));
}

/** For `addNorm`: gains of 1, then biases of 0. */
export function norm(d: number): Parameter {
  return new Parameter([2, d], (_, index) => Number(index < d));
}

/** The leaves with their dotted names, in the order in which they lie in the flat vector of weights. */
export function listParameters(tree: Parameters | undefined, path: string[] = []): [string, Parameter][] {
  if (tree instanceof Parameter) return [[path.join('.'), tree]];
  return Object.entries(tree ?? {}).flatMap(([name, branch]) => listParameters(branch, [...path, name]));
}

/** A `Parameter` that stands in the tree twice gives two separate weights that start as copies of one another. */
export function startWeights(tree: Parameters, seed: number): Float32Array {
  const leaves = listParameters(tree).map(([, parameter]) => parameter);
  const weights = new Float32Array(countWeights(tree));
  let offset = 0;
  for (const parameter of leaves) {
    const random = new Random(seed, leaves.indexOf(parameter));
    for (let index = 0; index < parameter.size; index++) weights[offset++] = parameter.start(random, index);
  }
  return weights;
}

export function countWeights(tree: Parameters): number {
  return listParameters(tree).reduce((count, [, parameter]) => count + parameter.size, 0);
}

/** Puts tensors, in the order of `listParameters`, in the places of the leaves. */
export function arrangeWeights(tree: Parameters, tensors: tf.Tensor[]): unknown {
  let next = 0;
  const fill = (branch: Parameters | undefined): unknown => {
    if (branch instanceof Parameter) return tensors[next++];
    if (Array.isArray(branch)) return branch.map(fill);
    return branch && Object.fromEntries(Object.entries(branch).map(([name, twig]) => [name, fill(twig)]));
  };
  return fill(tree);
}

/** Views of a flat vector of weights, by parameter name. */
export function weightsByName(tree: Parameters, flat: Float32Array): Record<string, Float32Array> {
  let end = 0;
  return Object.fromEntries(listParameters(tree).map(([name, { size }]) => [name, flat.subarray(end, (end += size))]));
}
