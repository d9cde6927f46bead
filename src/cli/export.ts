import { Option, type Command } from 'commander';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { ExportFormat } from '../analysis/export/files.ts';
import { InputError, messageOf } from '../common/errors.ts';
import { printable } from '../common/words.ts';
import type { Trading } from '../evaluation/backtest.ts';
import { readBundle } from '../experiment/bundle.ts';
import type { Run } from '../experiment/record.ts';
import type { Market } from '../market/market.ts';
import { readsBars } from '../models/catalogue.ts';
import { describeTrading } from '../reporting/wording.ts';
import { EXPORT_FORMATS } from './api-input.ts';
import { loadMarket, openFile, withReadOptions, type ReadFlags } from './files.ts';
import { tradingFrom, withTradingOptions, type TradingFlags } from './options.ts';
import { checkOutsidePrices, checkWritable, writeWhole } from './output.ts';

type Flags = ReadFlags & TradingFlags & { bundle: string; out: string; format: ExportFormat };

export function addExportCommand(program: Command): void {
  const command = program
    .command('export')
    .description("write a saved run's tokens, features, labels, predictions and trades as tidy tables")
    .argument('<files...>', 'the prices that the run was made on')
    .requiredOption('--bundle <file>', 'a run, from `run --bundle`, `grid` or the page')
    .requiredOption('--out <folder>', 'where to write a file for each table')
    .addOption(new Option('--format <format>', 'of the tables').choices(EXPORT_FORMATS).default('csv'));

  withReadOptions(withTradingOptions(command)).action(async (paths: string[], flags: Flags) => {
    const { run, trading: saved } = await readBundle(await openFile(flags.bundle));
    const longOnly = flags.longShort ? false : saved?.longOnly;
    const trading = tradingFrom({ ...saved, cost: saved?.costBps, longOnly, ...flags }, run.data);
    const market = await loadMarket(paths, { ...flags, bars: readsBars(run.settings) });
    const written = await writeTables(market, run, trading, flags.format, flags.out);
    for (const path of written) console.log(printable(path));
    if (written.includes(join(flags.out, `positions.${flags.format}`)))
      console.error(`note: Positions follow ${describeTrading(trading)}.`);
  });
}

/** Returns the paths. Nothing is written unless every file can be. */
export async function writeTables(market: Market, run: Run, trading: Trading, format: ExportFormat, folder: string) {
  const { exportedFiles } = await import('../analysis/export/files.ts');
  const files = await exportedFiles(market, run, trading, format);
  const paths = files.map(({ name }) => join(folder, name));
  checkOutsidePrices(folder);
  await mkdir(folder, { recursive: true }).catch((error) => {
    throw new InputError(`Cannot make the folder ${folder} (${messageOf(error)}). Choose another.`, 'bad-input', [
      'out',
    ]);
  });
  paths.forEach(checkWritable);
  for (const [at, path] of paths.entries()) await writeWhole(path, files[at].pieces());
  return paths;
}
