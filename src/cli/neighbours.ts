import type { Command } from 'commander';
import { readQuery, type NeighbourQuery } from './api-input.ts';
import { loadMarket, withReadOptions, type ReadFlags } from './files.ts';
import { addOptions, backendOption, jsonOption, numeric } from './options.ts';
import { printTable } from './output.ts';
import { settingOptions } from './settings.ts';

type Flags = ReadFlags & NeighbourQuery & { json?: boolean };

export function addNeighboursCommand(program: Command): void {
  const command = program
    .command('neighbours')
    .description("list the stocks nearest to one, by Euclidean distance between a day's embeddings")
    .argument('<files...>', 'price files, folders or archives')
    .requiredOption('--symbol <symbol>', 'the stock')
    .requiredOption('--date <date>', 'YYYY-MM-DD; a holiday stands for the trading day before it')
    .addOption(numeric('--top <n>', 'how many', 5))
    .addOption(backendOption())
    .addOption(jsonOption());

  withReadOptions(addOptions(command, 'CRAFT:', settingOptions('window', 'rank'))).action(
    async (paths: string[], flags: Flags) => {
      const { date, top, settings } = readQuery(flags);
      const market = await loadMarket(paths, flags);
      const { findNeighbours } = await import('../analysis/neighbours/nearest.ts');
      const found = await findNeighbours(market, flags.symbol, date, settings, flags.backend);
      const neighbours = found.neighbours.slice(0, top);
      if (found.date !== date) console.error(`note: ${date} is not a trading day, so this is ${found.date}.`);
      if (flags.json) console.log(JSON.stringify({ ...found, neighbours }));
      else
        printTable([
          ['Symbol', 'Distance'],
          ...neighbours.map(({ symbol, distance }) => [symbol, distance.toFixed(4)]),
        ]);
    },
  );
}
