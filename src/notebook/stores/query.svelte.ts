import { untrack } from 'svelte';
import { Failure } from './failure.ts';

/**
 * The result of a request that is made again whenever its inputs change. `ask` reads the inputs, which are tracked,
 * and returns the request. One runs at a time, and of those that wait only the latest is sent.
 */
export class Query<Value> {
  value = $state.raw<Value>();
  problem = $state.raw<Failure>();
  busy = $state(false);
  private next?: () => Promise<Value>;

  constructor(ask: () => (() => Promise<Value>) | undefined) {
    $effect(() => {
      this.next = ask() ?? (async () => undefined as Value);
      untrack(() => this.busy || this.drain());
    });
  }

  private async drain(): Promise<void> {
    this.busy = true;
    while (this.next) {
      const request = this.next;
      this.next = undefined;
      try {
        [this.value, this.problem] = [await request(), undefined];
      } catch (error) {
        [this.value, this.problem] = [undefined, new Failure(error)];
      }
    }
    this.busy = false;
  }
}
