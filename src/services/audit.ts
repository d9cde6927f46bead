// The audit as a training worker runs it.
import { runAudit, type AuditOptions, type AuditPass } from '../analysis/audit.ts';
import type { Progress, RunOptions } from '../experiment/run.ts';
import type { Market } from '../market/market.ts';
import type { Listener, Work } from './trainer.ts';

type Prepare = (work: Work, listener: Listener) => Promise<{ market: Market; options: RunOptions }>;

export function auditWith(prepare: Prepare) {
  return async (
    work: Work,
    asked: Pick<AuditOptions, 'date' | 'leaky'>,
    listener: (progress: Progress, pass: AuditPass) => Promise<void>,
  ) => {
    let current: AuditPass = 'original';
    const { market, options } = await prepare(work, (progress) => listener(progress, current));
    const onProgress = (progress: Progress, pass: AuditPass) => {
      current = pass;
      return options.onProgress?.(progress);
    };
    return runAudit(market, work.settings, { ...options, ...asked, onProgress });
  };
}
