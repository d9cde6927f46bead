import { Query } from './query.svelte.ts';
import { runs } from './runs.svelte.ts';

/** Until the saved runs have been read, every run would seem to be missing. */
let loaded = $state(false);
runs.ready.then(() => (loaded = true));

/** A query that is asked only while its section is near the viewport, and otherwise keeps its last answer. */
export function queryWhileNear<Value>(section: string, ask: () => (() => Promise<Value>) | undefined): Query<Value> {
  let near = $state(false);
  $effect(() => {
    const observer = new IntersectionObserver((entries) => (near = entries.at(-1)!.isIntersecting), {
      rootMargin: '400px',
    });
    observer.observe(document.getElementById(section)!);
    return () => observer.disconnect();
  });
  const query: Query<Value> = new Query(() => (near && loaded ? ask() : async () => query.value!));
  return query;
}
