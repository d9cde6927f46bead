import type { Command } from 'commander';
import { once } from 'node:events';
import { cleanTable, priceRows } from '../market/export.ts';
import { summarise, type Loaded } from '../market/read/index.ts';
import { loadWithReport, withReadOptions, type ReadFlags } from './files.ts';

export function addImportCommand(program: Command): void {
  const command = program
    .command('import')
    .description('write the clean date,symbol,close table, and report what was read')
    .argument('<files...>', 'price files, folders or archives')
    .option('--json', 'write one object with the report and the rows');

  withReadOptions(command).action(async (paths: string[], flags: ReadFlags & { json?: boolean }) => {
    const loaded = await loadWithReport(paths, flags);
    for (const line of summarise(loaded.report)) console.error(line);
    for (const warning of loaded.report.warnings) console.error(`warning: ${warning}`);
    if (loaded.market.members) {
      console.error(
        'warning: The table does not say when each stock is a member. Run on the Qlib folder, or add --members-on.',
      );
    }
    for (const piece of inBatches(flags.json ? jsonPieces(loaded) : cleanTable(loaded.market))) {
      if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
    }
  });
}

/** In pieces, since a large market outgrows one string. */
function* jsonPieces({ market, report }: Loaded): Generator<string> {
  const sectors =
    market.sectors &&
    Object.fromEntries(market.symbols.map((symbol, stock) => [symbol, market.sectors![stock] ?? null]));
  const index = market.index && { name: market.index.name, dates: market.dates, closes: [...market.index.closes] };
  yield JSON.stringify({ name: market.name, simulated: market.simulated || undefined, report, sectors, index }).replace(
    /}$/,
    ',"rows":[',
  );
  let separator = '';
  for (const [date, symbol, close] of priceRows(market)) {
    yield separator + JSON.stringify({ date, symbol, close });
    separator = ',';
  }
  yield ']}\n';
}

function* inBatches(pieces: Iterable<string>): Generator<string> {
  let batch = '';
  for (const piece of pieces) {
    batch += piece;
    if (batch.length < 1 << 16) continue;
    yield batch;
    batch = '';
  }
  yield batch;
}
