// Queues the runs that a section lacks.
import { chunks } from '../../common/arrays.ts';
import { queue, type Job } from './queue.svelte.ts';
import type { RunRequest } from '../../services/storage.ts';
import { runs } from '../stores/runs.svelte.ts';
import { keyOfOrder, type MissingRun } from '../../services/missing-run.ts';

/** How many are queued before the page may redraw. A whole paper is over a thousand runs. */
const AT_ONCE = 60;

const keys = new WeakMap<RunRequest, string>();
const keyOf = ({ saved }: Job) => keys.get(saved) ?? keys.set(saved, keyOfOrder(saved)).get(saved)!;
const active = $derived(Object.fromEntries(queue.active.map((job) => [keyOf(job), true])));

export function jobsFor(missing: MissingRun[]): Job[] {
  const asked = Object.fromEntries(missing.map(({ key }) => [key, true]));
  return queue.jobs.filter((job) => asked[keyOf(job)]);
}

/** It is in the queue, or has finished since it was found to be missing. */
export function isQueuedOrDone({ key, prices, order }: MissingRun): boolean {
  return (
    active[key] ||
    !!(order.purpose === 'run' ? runs.findListed(prices, order.settings) : runs.find(prices, order.settings))
  );
}

/** What a sweep has already run is listed, and not run again. */
export async function queueMissing(missing: MissingRun[]): Promise<void> {
  for (const some of chunks(missing, AT_ONCE)) {
    const orders = [];
    for (const { prices, order } of some.filter((each) => !isQueuedOrDone(each))) {
      const swept = runs.find(prices, order.settings);
      if (swept) await runs.update(swept, { purpose: order.purpose });
      else orders.push(order);
    }
    if (orders.length) queue.add(orders);
    await new Promise((next) => setTimeout(next));
    if (orders.length && !queue.active.length) return; // Stop was pressed
  }
}
