import { InputError } from '../../common/errors.ts';
import { Answers } from './answers.ts';
import type { FileOptions, InputFile } from './options.ts';
import { Panel } from './panel.ts';
import { unpack } from './sources.ts';
import { readTable } from './table.ts';

export interface PredictionRow {
  date: string;
  symbol: string;
  probability: number;
}

/** A `date,symbol,probability` file, by date and then symbol. Any row that cannot be read is refused. */
export async function readPredictionRows(file: InputFile, { dateOrder, decimal, encoding }: FileOptions = {}) {
  // These options may be meant for the prices, so they settle only what this file leaves open.
  const answers = new Answers({ dateOrder, decimal, encoding });
  const panel = await answers.settle(async () => {
    const panel = new Panel();
    for await (const source of unpack([file]))
      await answers.read(source, (table) => readTable(table, 'probability', panel));
    return panel;
  }, []);
  const { dates, symbols } = panel;
  if (!dates.length)
    throw new InputError(`${file.name} holds no predictions. It needs rows of date,symbol,probability.`);
  const columns = symbols.map((symbol) => panel.grid(dates, [panel.stocks.get(symbol)!]));
  return dates
    .flatMap<PredictionRow>((date, day) =>
      symbols.map((symbol, stock) => ({ date, symbol, probability: columns[stock][day] })),
    )
    .filter((row) => !Number.isNaN(row.probability));
}
