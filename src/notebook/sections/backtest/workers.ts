import type { Remote } from 'comlink';
import type { Analyst } from '../../../services/analyst.ts';
import { Thread } from '../../stores/thread.ts';

const threads: { quick?: Thread<Analyst>; slow?: Thread<Analyst> } = {};

/** Shuffles take seconds on a large market, so they have a worker of their own and the controls never wait for them. */
export function inWorker<Result>(name: keyof typeof threads, request: (analyst: Remote<Analyst>) => Promise<Result>) {
  return () => (threads[name]?.alive ? threads[name] : (threads[name] = new Thread<Analyst>('analyst'))).call(request);
}
