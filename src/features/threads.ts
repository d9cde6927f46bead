import { chunks } from '../common/arrays.ts';

/** Does `work` on each item, spread over other threads and this one, which is the last. */
export async function shareOut<Item, Thread>(
  items: Item[],
  threads: Thread[],
  work: (item: Item, thread: Thread) => Promise<void>,
) {
  for (const round of chunks(items, threads.length)) {
    await Promise.all(round.map((item, index) => work(item, threads.at(index - round.length)!)));
  }
}
