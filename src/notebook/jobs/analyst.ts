// Sends requests to the worker that compares runs and judges claims.
import type { Remote } from 'comlink';
import type { Run } from '../../experiment/record.ts';
import { runs } from '../stores/runs.svelte.ts';
import type { SavedRun } from '../../services/storage.ts';
import { Thread } from '../stores/thread.ts';
import type { InputIds, Analyst } from '../../services/analyst.ts';
import { uploads } from '../stores/uploads.svelte.ts';
import type { SavedUpload } from '../../services/storage.ts';

type Request<Result, More extends unknown[] = []> = (analyst: Remote<Analyst>, ...more: More) => Promise<Result>;

let thread: Thread<Analyst> | undefined;
const sent = new Map<Run | SavedUpload, number>();
let count = 0;
/** Requests go one at a time, so that none drops a run from the worker that another is about to use. */
let turn: Promise<unknown> = Promise.resolve();

/** Asks about some saved runs and uploads, first sending those that the worker has not seen, in one message each. */
export function askAnalyst<Result>(saved: SavedRun[], files: SavedUpload[], request: Request<Result, [InputIds]>) {
  const ask = async (analyst: Remote<Analyst>) => {
    const alive = new Set([...[...runs.all, ...saved].map(({ run }) => run), ...uploads.all, ...files]);
    const gone = [...sent].filter(([input]) => !alive.has(input));
    gone.forEach(([input]) => sent.delete(input));
    await analyst.forget(gone.map(([, number]) => number));

    const ids: InputIds = { runs: [], sweeps: [], uploads: [] };
    for (const { run, purpose } of saved.toReversed())
      ids[purpose === 'run' ? 'runs' : 'sweeps'].push(await numberOf(run, analyst));
    for (const upload of files) ids.uploads.push(await numberOf(upload, analyst));
    return request(analyst, ids);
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

async function numberOf(input: Run | SavedUpload, analyst: Remote<Analyst>): Promise<number> {
  if (!sent.has(input)) {
    await analyst.keep(++count, 'forecast' in input ? input : scoredPart(input));
    sent.set(input, count);
  }
  return sent.get(input)!;
}

function scoredPart({ method, settings, data, test, notes, validation, validationDays, backend, seconds }: Run) {
  return { method, settings, data, test, notes, validation, validationDays, backend, seconds };
}
