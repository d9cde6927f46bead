// The page's side of the referee.
import type { Remote } from 'comlink';
import type { Run } from '../../experiment/record.ts';
import { runs } from '../state/runs.svelte.ts';
import type { SavedRun } from '../state/storage.ts';
import { Thread } from '../workers/thread.ts';
import type { Exhibits, Referee } from './referee.ts';
import { uploads, type SavedUpload } from './uploads.svelte.ts';

type Request<Result, More extends unknown[] = []> = (referee: Remote<Referee>, ...more: More) => Promise<Result>;

let thread: Thread<Referee> | undefined;
const sent = new Map<Run | SavedUpload, number>();
let count = 0;
/** One question at a time, so that none forgets what another is about to use. */
let turn: Promise<unknown> = Promise.resolve();

/** Asks about some saved runs and uploads, first sending those that the worker has not seen, one to a task. */
export function consult<Result>(saved: SavedRun[], files: SavedUpload[], request: Request<Result, [Exhibits]>) {
  const ask = async (referee: Remote<Referee>) => {
    const alive = new Set([...[...runs.all, ...saved].map(({ run }) => run), ...uploads.all, ...files]);
    const gone = [...sent].filter(([exhibit]) => !alive.has(exhibit));
    gone.forEach(([exhibit]) => sent.delete(exhibit));
    await referee.forget(gone.map(([, number]) => number));

    const exhibits: Exhibits = { runs: [], sweeps: [], uploads: [] };
    for (const { run, purpose } of saved.toReversed())
      exhibits[purpose === 'run' ? 'runs' : 'sweeps'].push(await numberOf(run, referee));
    for (const upload of files) exhibits.uploads.push(await numberOf(upload, referee));
    return request(referee, exhibits);
  };
  const answer = turn.then(() => {
    if (!thread?.alive) {
      thread = new Thread('referee');
      sent.clear();
    }
    return thread.call(ask);
  });
  turn = answer.catch(() => {});
  return answer;
}

/** For long work, which gets a worker of its own so that the tables do not wait for it. */
export function consultOnce<Result>(request: Request<Result>): Promise<Result> {
  const own = new Thread<Referee>('referee');
  return own.call(request).finally(() => own.stop());
}

async function numberOf(exhibit: Run | SavedUpload, referee: Remote<Referee>): Promise<number> {
  if (!sent.has(exhibit)) {
    await referee.keep(++count, 'forecast' in exhibit ? exhibit : scoredPart(exhibit));
    sent.set(exhibit, count);
  }
  return sent.get(exhibit)!;
}

function scoredPart({ settings, data, test, notes, validation, backend, seconds }: Run) {
  return { settings, data, test, notes, validation, backend, seconds };
}
