import { Option, type Command } from 'commander';
import { METHOD_NAMES, TOP } from '../analysis/neighbours/names.ts';
import { fixed, percent } from '../common/format.ts';
import { someOf } from '../common/words.ts';
import { describeShifts, shiftsTable } from '../reporting/shifts.ts';
import { tableToText } from '../reporting/table.ts';
import { readQuery, readShiftQuery, type NeighbourQuery, type ShiftQuery } from './api-input.ts';
import { loadMarket, withReadOptions, type ReadFlags } from './files.ts';
import { addOptions, backendOption, jsonOption, numeric } from './options.ts';
import { printTable } from './output.ts';
import { settingOptions } from './settings.ts';

type Flags = ReadFlags & { json?: boolean };

const DATE_HELP = 'a holiday stands for the trading day before it';

export function addNeighboursCommands(program: Command): void {
  const neighbours = program
    .command('neighbours')
    .description("list the stocks nearest to one, by Euclidean distance between a day's embeddings")
    .requiredOption('--symbol <symbol>', 'the stock')
    .requiredOption('--date <date>', `YYYY-MM-DD; ${DATE_HELP}`)
    .addOption(numeric('--top <n>', 'how many', TOP))
    .addOption(backendOption());
  withSharedOptions(neighbours, 'window', 'rank').action(listNeighbours);

  const shifts = program
    .command('shifts')
    .description('rank every stock by how much its correlations changed between two dates, and test each change')
    .requiredOption('--dates <a,b>', `two dates as YYYY-MM-DD; ${DATE_HELP}`, (text) => text.split(','));
  withSharedOptions(shifts, 'window').action(listShifts);
}

function withSharedOptions(command: Command, ...settings: string[]): Command {
  const method = new Option('--method <name>', 'steady uses a year of correlations, with the market removed');
  command
    .argument('<files...>', 'price files, folders or archives')
    .addOption(method.choices(METHOD_NAMES).default('paper'))
    .addOption(jsonOption());
  return withReadOptions(addOptions(command, "The paper's method:", settingOptions(...settings)));
}

async function listNeighbours(paths: string[], flags: Flags & NeighbourQuery): Promise<void> {
  const { date, settings } = readQuery(flags);
  const market = await loadMarket(paths, flags);
  const { findNeighbours } = await import('../analysis/neighbours/nearest.ts');
  const found = await findNeighbours(market, flags.symbol, date, settings, flags.backend);
  const neighbours = found.neighbours.slice(0, settings.top);
  printNotes(flags, [date], [found.date]);
  if (flags.json) return console.log(JSON.stringify({ ...found, neighbours }));
  printTable([
    ['Symbol', 'Distance', 'Share of resamples'],
    ...neighbours.map(({ symbol, distance, share }) => [symbol, fixed(distance, 4), percent(share, 0)]),
  ]);
}

async function listShifts(paths: string[], flags: Flags & ShiftQuery): Promise<void> {
  const { dates, settings } = readShiftQuery(flags);
  const market = await loadMarket(paths, flags);
  const { findShifts } = await import('../analysis/neighbours/shifts.ts');
  const found = await findShifts(market, dates, settings);
  printNotes(flags, dates.toSorted(), found.dates);
  if (found.untested.length)
    console.error(`note: Not tested, as non-members or for too few prices: ${someOf(found.untested)}.`);
  if (flags.json) return console.log(JSON.stringify(found));
  console.log(`${describeShifts(found)}\n`);
  printTable(tableToText(shiftsTable(found, market)));
}

function printNotes({ method, window, rank }: Partial<NeighbourQuery>, asked: string[], used: string[]): void {
  if (method === 'steady' && (window ?? rank))
    console.error('note: The steady method reads no --window and no --rank.');
  asked.forEach((date, index) => {
    if (date !== used[index]) console.error(`note: ${date} is not a trading day, so this is ${used[index]}.`);
  });
}
