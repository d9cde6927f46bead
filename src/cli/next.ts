import type { Command } from 'commander';
import { toCsv } from '../common/csv.ts';
import { fixed, whole } from '../common/format.ts';
import type { BackendChoice } from '../compute/backend.ts';
import { PAPER_TRADING } from '../evaluation/backtest.ts';
import { measure } from '../evaluation/metrics.ts';
import { readBundle } from '../experiment/bundle.ts';
import { readsBars } from '../models/catalogue.ts';
import { loadMarket, openFile, withReadOptions, type ReadFlags } from './files.ts';
import { backendOption, jsonOption } from './options.ts';
import { printTable } from './output.ts';

type Flags = ReadFlags & { bundle: string; backend: BackendChoice; json?: boolean; csv?: boolean };

export function addNextCommand(program: Command): void {
  const command = program
    .command('next')
    .description('apply a saved run to the newest prices, without training: P(up) for the day after the last close')
    .argument('<files...>', 'price files, folders or archives')
    .requiredOption('--bundle <file>', 'a run, from `run --bundle`, `grid` or the page')
    .option('--csv', 'write CSV in place of a table')
    .addOption(backendOption())
    .addOption(jsonOption().conflicts('csv'));

  withReadOptions(command).action(async (paths: string[], flags: Flags) => {
    const { run } = await readBundle(await openFile(flags.bundle));
    const market = await loadMarket(paths, { ...flags, bars: readsBars(run.settings) });
    const { predictNextDay } = await import('../experiment/next.ts');
    const next = await predictNextDay(market, run, flags.backend);
    const { acc, mcc, alwaysUpAcc, stockDays } = measure(run.test, PAPER_TRADING);
    const [from, to] = [run.test.dates[0], run.test.dates.at(-1)];
    for (const note of next.notes) console.error(`note: ${note}`);

    if (flags.json)
      return console.log(JSON.stringify({ ...next, test: { from, to, acc, mcc, alwaysUpAcc, stockDays } }));
    const header = ['symbol', 'probability', 'testDays', 'testAcc', 'alwaysUpAcc'] as const;
    if (flags.csv)
      return void process.stdout.write(
        toCsv(
          ['lastClose', ...header],
          next.stocks.map((stock) => [next.date, ...header.map((key) => stock[key])]),
        ),
      );
    console.log(`For the trading day after ${next.date}. This is research, not investment advice.`);
    console.log(
      `From ${from} to ${to} the run scored ACC ${fixed(acc, 4)} on ${whole(stockDays)} stock-days, and always-up ${fixed(alwaysUpAcc, 4)}.\n`,
    );
    printTable([
      ['Symbol', 'P(up)', 'Test days', 'Test ACC', 'Always up'],
      ...next.stocks.map((stock) => [
        stock.symbol,
        fixed(stock.probability, 4),
        `${stock.testDays}`,
        fixed(stock.testAcc, 3),
        fixed(stock.alwaysUpAcc, 3),
      ]),
    ]);
  });
}
