import { InputError } from '../../common/errors.ts';
import type { InputFile, Spelling } from './options.ts';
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
  { dateOrder, decimal, encoding }: Spelling = {},
): Promise<PredictionRow[]> {
  const panel = new Panel();
  for await (const source of unpack([file])) {
    await readTable(source, 'probability', { dateOrder, decimal, encoding }, panel, new Log());
  }
  if (panel.isEmpty)
    throw new InputError(`${file.name} holds no predictions. It needs rows of date,symbol,probability.`);
  const { dates, symbols, values } = panel.toGrid();
  return dates
    .flatMap((date, day) =>
      symbols.map((symbol, stock) => ({ date, symbol, probability: values[day * symbols.length + stock] })),
    )
    .filter((row) => !Number.isNaN(row.probability));
}
