// Where a model's accuracy comes from.
import { evenParts, mean } from '../common/arrays.ts';
import { accuracy, confusionOf, upRate } from './classification.ts';
import type { Call } from './forecast.ts';

export interface Slice {
  calls: number;
  /** The mean P(up), and the mean probability of the side that was called. */
  probability: number;
  confidence: number;
  accuracy: number;
  upRate: number;
}

const confidenceOf = ({ probability }: Call) => Math.max(probability, 1 - probability);

function sliceOf(calls: Call[]): Slice {
  const confusion = confusionOf(calls);
  const [probability, confidence] = [mean(calls.map((call) => call.probability)), mean(calls.map(confidenceOf))];
  return { calls: calls.length, probability, confidence, accuracy: accuracy(confusion), upRate: upRate(confusion) };
}

function grouped<Key>(calls: Call[], keyOf: (call: Call) => Key): Map<Key, Slice> {
  const groups = new Map<Key, Call[]>();
  for (const call of calls) {
    const key = keyOf(call);
    if (!groups.get(key)?.push(call)) groups.set(key, [call]);
  }
  return new Map([...groups].map(([key, group]) => [key, sliceOf(group)]));
}

/** Up to `count` slices of about equal size, in order of a value. Equal values are never parted. */
function quantiles(calls: Call[], valueOf: (call: Call) => number, count: number): Slice[] {
  const values = [...Float64Array.from(calls, valueOf).sort()];
  const tops = evenParts(values, Math.min(count, values.length)).map((part) => part.at(-1)!);
  const slices = grouped(calls, (call) => tops.findIndex((top) => valueOf(call) <= top));
  return [...slices].sort(([a], [b]) => a - b).map(([, slice]) => slice);
}

export const byProbability = (calls: Call[]) => quantiles(calls, (call) => call.probability, 10);
export const byConfidence = (calls: Call[]) => quantiles(calls, confidenceOf, 5);
export const byStock = (calls: Call[]) => grouped(calls, (call) => call.stock);
