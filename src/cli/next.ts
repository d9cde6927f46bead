import type { Command } from 'commander';
import { toCsv } from '../common/csv.ts';
import { fixed, whole } from '../common/format.ts';
import type { BackendChoice } from '../compute/backend.ts';
import { PAPER_TRADING } from '../evaluation/backtest.ts';
import { measure } from '../evaluation/metrics.ts';
import { readBundle } from '../experiment/bundle.ts';
import { readsBars } from '../models/catalogue.ts';
import { targetOf } from '../targets/target.ts';
import { commonerLabel } from '../evaluation/trivial.ts';
import { loadMarket, openFile, withReadOptions, type ReadFlags } from './files.ts';
import { backendOption, jsonOption } from './options.ts';
import { printTable } from './output.ts';

type Flags = ReadFlags & { bundle: string; backend: BackendChoice; json?: boolean; csv?: boolean };

export function addNextCommand(program: Command): void {
  const command = program
    .command('next')
    .description('apply a saved run to the newest prices, without training: its probabilities at the last close')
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
    const { acc, mcc, baselineAcc, alwaysUpAcc, stockDays } = measure(run.test, PAPER_TRADING);
    const [target, trivial] = [targetOf(run.test), commonerLabel(alwaysUpAcc, run.test)];
    const [from, to] = [run.test.dates[0], run.test.dates.at(-1)];
    for (const note of next.notes) console.error(`note: ${note}`);

    if (flags.json)
      return console.log(
        JSON.stringify({ ...next, test: { from, to, acc, mcc, baselineAcc, alwaysUpAcc, stockDays } }),
      );
    const header = [
      'symbol',
      'probability',
      'testDays',
      'testAcc',
      target.name === 'up' ? 'alwaysUpAcc' : 'baselineAcc',
    ] as const;
    if (flags.csv)
      return void process.stdout.write(
        toCsv(
          ['lastClose', ...header],
          next.stocks.map((stock) => [next.date, ...header.map((key) => stock[key])]),
        ),
      );
    console.log(
      `For ${target.days} after ${next.date}: the probability that a stock ${target.verb}. This is research, not investment advice.`,
    );
    console.log(
      `From ${from} to ${to} the run scored ACC ${fixed(acc, 4)} on ${whole(stockDays)} stock-days, and ${trivial.name} ${fixed(baselineAcc, 4)}.\n`,
    );
    printTable([
      ['Symbol', target.probability, 'Test days', 'Test ACC', trivial.heading],
      ...next.stocks.map((stock) => [
        stock.symbol,
        fixed(stock.probability, 4),
        `${stock.testDays}`,
        fixed(stock.testAcc, 3),
        fixed(stock.baselineAcc, 3),
      ]),
    ]);
  });
}
