// The page's side of the analyst.
import type { Remote } from 'comlink';
import type { Run } from '../../experiment/record.ts';
import { runs } from '../stores/runs.svelte.ts';
import type { SavedRun } from '../../services/storage.ts';
import { Thread } from '../stores/thread.ts';
import type { Exhibits, Analyst } from '../../services/analyst.ts';
import { uploads } from '../stores/uploads.svelte.ts';
import type { SavedUpload } from '../../services/storage.ts';

type Request<Result, More extends unknown[] = []> = (analyst: Remote<Analyst>, ...more: More) => Promise<Result>;

let thread: Thread<Analyst> | undefined;
const sent = new Map<Run | SavedUpload, number>();
let count = 0;
/** One question at a time, so that none forgets what another is about to use. */
let turn: Promise<unknown> = Promise.resolve();

/** Asks about some saved runs and uploads, first sending those that the worker has not seen, one to a task. */
export function askAnalyst<Result>(saved: SavedRun[], files: SavedUpload[], request: Request<Result, [Exhibits]>) {
  const ask = async (analyst: Remote<Analyst>) => {
    const alive = new Set([...[...runs.all, ...saved].map(({ run }) => run), ...uploads.all, ...files]);
    const gone = [...sent].filter(([exhibit]) => !alive.has(exhibit));
    gone.forEach(([exhibit]) => sent.delete(exhibit));
    await analyst.forget(gone.map(([, number]) => number));

    const exhibits: Exhibits = { runs: [], sweeps: [], uploads: [] };
    for (const { run, purpose } of saved.toReversed())
      exhibits[purpose === 'run' ? 'runs' : 'sweeps'].push(await numberOf(run, analyst));
    for (const upload of files) exhibits.uploads.push(await numberOf(upload, analyst));
    return request(analyst, exhibits);
  };
  const answer = turn.then(() => {
    if (!thread?.alive) {
      thread = new Thread('analyst');
      sent.clear();
    }
    return thread.call(ask);
  });
  turn = answer.catch(() => {});
  return answer;
}

/** For long work, which gets a worker of its own so that the tables do not wait for it. */
export function askOwnAnalyst<Result>(request: Request<Result>): Promise<Result> {
  const own = new Thread<Analyst>('analyst');
  return own.call(request).finally(() => own.stop());
}

async function numberOf(exhibit: Run | SavedUpload, analyst: Remote<Analyst>): Promise<number> {
  if (!sent.has(exhibit)) {
    await analyst.keep(++count, 'forecast' in exhibit ? exhibit : scoredPart(exhibit));
    sent.set(exhibit, count);
  }
  return sent.get(exhibit)!;
}

function scoredPart({ method, settings, data, test, notes, validation, backend, seconds }: Run) {
  return { method, settings, data, test, notes, validation, backend, seconds };
}
