import { InputError } from '../../common/errors.ts';
import { Answers } from './answers.ts';
import type { FileOptions, InputFile } from './options.ts';
import { Panel } from './panel.ts';
import { Log } from './report.ts';
import { unpack } from './sources.ts';
import { readTable } from './table.ts';

export interface PredictionRow {
  date: string;
  symbol: string;
  probability: number;
}

/** A `date,symbol,probability` file, by date and then symbol. Any row that cannot be read is refused. */
export async function readPredictionRows(
  file: InputFile,
  { dateOrder, decimal, encoding }: FileOptions = {},
): Promise<PredictionRow[]> {
  // These options may be meant for the prices, so they settle only what this file leaves open.
  const answers = new Answers({ dateOrder, decimal, encoding });
  const panel = await answers.settle(async () => {
    const panel = new Panel();
    for await (const { path, bytes } of unpack([file])) {
      await answers.read(path, (table) => readTable(bytes, table, 'probability', panel, new Log()));
    }
    return panel;
  }, []);
  if (panel.isEmpty)
    throw new InputError(`${file.name} holds no predictions. It needs rows of date,symbol,probability.`);
  const { dates, symbols, values } = panel.toGrid();
  return dates
    .flatMap((date, day) =>
      symbols.map((symbol, stock) => ({ date, symbol, probability: values[day * symbols.length + stock] })),
    )
    .filter((row) => !Number.isNaN(row.probability));
}
