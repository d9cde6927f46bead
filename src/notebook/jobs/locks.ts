// Web Locks, which keep two tabs from working on one job. The browser releases a tab's locks when it closes. A page
// that is served over plain HTTP has no locks, and there every job counts as free.
const nameOf = (job: string) => `craft-lab job ${job}`;

/** Gives the function that releases the lock, or undefined if another tab holds it. */
export function tryLock(job: string): Promise<(() => void) | undefined> {
  return new Promise((resolve) => {
    if (!navigator.locks) return resolve(() => {});
    navigator.locks.request(nameOf(job), { ifAvailable: true }, (lock) =>
      lock ? new Promise<void>((release) => resolve(release)) : resolve(undefined),
    );
  });
}

export async function whenUnlocked(job: string): Promise<void> {
  await navigator.locks?.request(nameOf(job), { mode: 'shared' }, () => {});
}

/** Gives a test of whether a job was locked at this moment. */
export async function currentLocks(): Promise<(job: string) => boolean> {
  const names = new Set((await navigator.locks?.query())?.held?.map(({ name }) => name));
  return (job) => names.has(nameOf(job));
}
