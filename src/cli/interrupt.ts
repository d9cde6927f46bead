// A command dies at once on Ctrl-C, even in the middle of a long kernel, unless it has something to tidy first.
const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

const pending = new Set<() => void>();

function stop(signal: NodeJS.Signals): void {
  for (const tidy of pending) tidy();
  for (const each of SIGNALS) process.off(each, stop);
  process.kill(process.pid, signal);
}

/** If a signal ends the process during this work, `tidy` runs first. The work must leave the event loop free. */
export async function tidyIfInterrupted<Result>(tidy: () => void, work: () => Promise<Result>): Promise<Result> {
  if (!pending.size) for (const signal of SIGNALS) process.on(signal, stop);
  pending.add(tidy);
  try {
    return await work();
  } finally {
    pending.delete(tidy);
    if (!pending.size) for (const signal of SIGNALS) process.off(signal, stop);
  }
}
