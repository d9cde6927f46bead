import { InputError } from '../../common/errors.ts';
import { Answers } from './answers.ts';
import { forEachTable, type ReadTable } from './formats.ts';
import { normalise } from './headings.ts';
import type { FileOptions, InputFile } from './options.ts';
import { Panel } from './panel.ts';
import { unpack } from './sources.ts';
import { readTable } from './table.ts';

/** A score is any real number that is higher for a stock that is expected to do better. */
export type PredictionRow = { date: string; symbol: string } & ({ probability: number } | { score: number });

export interface Predictions {
  /** By date and then symbol. */
  rows: PredictionRow[];
  /** How many rows have no score. */
  blanks: number;
  /** Whether the headings are those of scores that carry the day on which they were made. */
  isDatedBySignal: boolean;
}

/** Qlib's, and those of the `formula` command. */
const DATED_BY_SIGNAL = [/(?=.*\bdatetime\b).*\binstrument\b/, /^date symbol value$/];

/** A table of dates, symbols, and probabilities or scores. Any row that cannot be read is refused. */
export async function readPredictions(file: InputFile, options: FileOptions = {}): Promise<Predictions> {
  // These options may be meant for the prices, so they settle only what this file leaves open.
  const { dateOrder, decimal, encoding } = options;
  const answers = new Answers({ dateOrder, decimal, encoding });
  const kinds = new Map<boolean, string>();
  const panel = await answers.settle(async () => {
    const panel = new Panel();
    const read: ReadTable = async (table, blocks) => {
      const { ranksOnly = false } = await readTable(table, blocks, 'probability', panel);
      kinds.set(ranksOnly, table.header.map(normalise).join(' '));
    };
    for await (const source of unpack([file])) await answers.read(source, (each) => forEachTable(each, read));
    return panel;
  }, []);
  const { dates, symbols } = panel;
  if (!dates.length)
    throw new InputError(`${file.name} holds no predictions. It needs rows of date,symbol,probability.`);
  if (kinds.size > 1) throw new InputError(`${file.name} holds both probabilities and scores. Keep one kind.`);
  const ranksOnly = kinds.has(true);
  const columns = symbols.map((symbol) => panel.grid(dates, [panel.stocks.get(symbol)!]));
  const rows = dates.flatMap((date, day) =>
    symbols.flatMap<PredictionRow>((symbol, stock) => {
      const value = columns[stock][day];
      return Number.isNaN(value)
        ? []
        : ranksOnly
          ? { date, symbol, score: value }
          : { date, symbol, probability: value };
    }),
  );
  const isDatedBySignal = DATED_BY_SIGNAL.some((headings) => headings.test(kinds.get(true) ?? ''));
  return { rows, blanks: panel.log.skipped.count, isDatedBySignal };
}
