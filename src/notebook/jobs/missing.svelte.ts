// Between the runs that a section lacks and the queue.
import { chunks } from '../../common/arrays.ts';
import { queue, type Job } from './queue.svelte.ts';
import type { Order } from '../../services/storage.ts';
import { runs } from '../stores/runs.svelte.ts';
import { keyOfOrder, type Wanted } from '../../services/wanted.ts';

/** So many are queued in one task. A whole paper is over a thousand runs. */
const AT_ONCE = 60;

const keys = new WeakMap<Order, string>();
const keyOf = ({ saved }: Job) => keys.get(saved) ?? keys.set(saved, keyOfOrder(saved)).get(saved)!;
const active = $derived(Object.fromEntries(queue.active.map((job) => [keyOf(job), true])));

export function jobsFor(wanted: Wanted[]): Job[] {
  const asked = Object.fromEntries(wanted.map(({ key }) => [key, true]));
  return queue.jobs.filter((job) => asked[keyOf(job)]);
}

/** It is in the queue, or has finished since it was found to be missing. */
export function isInHand({ key, prices, order }: Wanted): boolean {
  return (
    active[key] ||
    !!(order.purpose === 'run' ? runs.findListed(prices, order.settings) : runs.find(prices, order.settings))
  );
}

/** What a sweep has already run is listed, and not run again. */
export async function queueMissing(wanted: Wanted[]): Promise<void> {
  for (const some of chunks(wanted, AT_ONCE)) {
    const orders = [];
    for (const { prices, order } of some.filter((each) => !isInHand(each))) {
      const swept = runs.find(prices, order.settings);
      if (swept) await runs.update(swept, { purpose: order.purpose });
      else orders.push(order);
    }
    if (orders.length) queue.add(orders);
    await new Promise((next) => setTimeout(next));
    if (orders.length && !queue.active.length) return; // Stop was pressed
  }
}
