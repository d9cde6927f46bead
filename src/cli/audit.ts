import { Option, type Command } from 'commander';
import type { BackendChoice } from '../compute/backend.ts';
import type { AuditPass } from '../analysis/audit.ts';
import { modelOf, readsBars } from '../models/catalogue.ts';
import { loadMarket, withReadOptions, type ReadFlags } from './files.ts';
import { backendOption, jsonOption } from './options.ts';
import { ProgressLine } from './progress.ts';
import { settingsFrom, withSettingsOptions, type SettingsFlags } from './settings.ts';
import { threadsFrom, threadsOption } from './thread-count.ts';
import { withThreads } from './threads.ts';

interface Flags extends ReadFlags, SettingsFlags {
  after?: string;
  leaky?: boolean;
  backend: BackendChoice;
  threads?: number;
  json?: boolean;
}

const FAILED = 1;

export function addAuditCommand(program: Command): void {
  const command = program
    .command('audit')
    .description('change the prices after a day, run again, and exit with 1 if any earlier prediction moved')
    .argument('<files...>', 'price files, folders or archives')
    .addOption(new Option('--after <date>', 'a day of the test period (default: its middle)'))
    .addOption(new Option('--leaky', 'audit an LSTM on a centred moving average, which must fail').conflicts('model'))
    .addOption(backendOption())
    .addOption(threadsOption())
    .addOption(jsonOption());
  withReadOptions(withSettingsOptions(command)).action(audit);
}

async function audit(paths: string[], flags: Flags): Promise<void> {
  const settings = settingsFrom(flags);
  const [{ threaded }, bars] = [modelOf(settings.model), readsBars(settings)];
  const threads = threadsFrom(flags);
  const market = await loadMarket(paths, { ...flags, ...(bars && { bars }) });
  const { runAudit } = await import('../analysis/audit.ts');

  const lines: Partial<Record<AuditPass, ProgressLine>> = {};
  const result = await withThreads(threaded ? threads : 1, (helpers) =>
    runAudit(market, settings, {
      date: flags.after,
      leaky: flags.leaky,
      backend: flags.backend,
      helpers,
      onProgress: (progress, pass) => (lines[pass] ??= new ProgressLine(`${pass}: `)).show(progress),
    }),
  ).finally(() => lines.original?.clear());

  console.log(flags.json ? JSON.stringify(result) : result.sentence);
  if (!result.passed) process.exitCode = FAILED;
}
