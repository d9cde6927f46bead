import { untrack } from 'svelte';
import { messageOf } from '../../common/errors.ts';

/**
 * The latest answer to a question whose inputs change. `ask` reads the inputs, which are tracked, and returns the
 * request. One request is out at a time, and of those that pile up behind it only the last is sent.
 */
export class Query<Value> {
  value = $state.raw<Value>();
  problem = $state<string>();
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
        [this.value, this.problem] = [undefined, messageOf(error)];
      }
    }
    this.busy = false;
  }
}
