import { InputError } from '../../common/errors.ts';
import { count, someOf } from '../../common/words.ts';
import { NoTable, type FileContext } from './context.ts';
import type { InputFile, ReadOptions } from './options.ts';
import { Panel } from './panel.ts';
import { isUnusedQlibPart, QlibFolder } from './qlib.ts';
import type { Log } from './report.ts';
import { baseName, unpack, type OnProgress, type UnpackedFile } from './sources.ts';
import { readTable } from './table.ts';
import { foreignFormat } from './text.ts';

const TABLE_NAME = /^(?!readme|licen[cs]e).*\.(csv|tsv|txt|tab|dat)$/i;

/** Gives one file its options, and reads it: see `Answers.read`. */
export type WithOptions = (path: string, read: (file: FileContext) => Promise<void>) => Promise<void>;

/** Reads every table and Qlib folder among the files into one panel. */
export async function readPanel(
  files: InputFile[],
  options: ReadOptions,
  withOptions: WithOptions,
  log: Log,
  onProgress?: OnProgress,
): Promise<Panel> {
  const panel = new Panel();
  const readBefore = log.files.length;
  const qlib = new QlibFolder();
  const passedOver = new Map<string, NoTable>();
  for await (const unpacked of unpack(files, (path) => isUnusedQlibPart(path, options), onProgress)) {
    if (await qlib.take(unpacked)) continue;
    const inFolder = unpacked.path.includes('/');
    try {
      if (inFolder) await checkName(unpacked);
      await withOptions(unpacked.path, (file) => readTable(unpacked.bytes, file, 'close', panel, log));
    } catch (error) {
      if (!(inFolder && error instanceof NoTable)) throw error;
      passedOver.set(unpacked.path, error);
    }
  }
  qlib.addTo(panel, options, log);

  if (log.files.length === readBefore) {
    const [first] = passedOver.values();
    throw first ?? new InputError('There is no file to read. Give CSV files, or a folder or archive of them.');
  }
  if (panel.isEmpty) throw whyEmpty(options, panel, log);
  const paths = [...passedOver.keys()];
  if (paths.length) log.warn(`Passed over ${count(paths.length, 'file')} with no table of prices: ${someOf(paths)}.`);
  return panel;
}

/** Sentences about the symbols in the filters that the files do not have, with the likely spelling. */
export function unmatchedFilters({ stocks = [], exclude = [] }: ReadOptions, panel: Panel): string[] {
  const loose = (symbol: string) => symbol.toUpperCase().replace(/[^\p{L}\p{N}]|^0+/gu, '');
  // AAPL stands for AAPL.US too, but BRK-B is a likelier BRK.B than BRK.A is.
  const spellings = [(symbol: string) => loose(symbol.split(/[. ]/)[0]), loose];
  const sentence = (missing: string[], problem: string) => {
    if (!missing.length) return [];
    const known = new Map(spellings.flatMap((spell) => [...panel.seen].map((each) => [spell(each), each])));
    const meant = missing.flatMap((symbol) => known.get(loose(symbol)) ?? []).filter((each) => !missing.includes(each));
    return [`${problem} ${someOf(missing)}.${meant.length ? ` Did you mean ${someOf(meant)}?` : ''}`];
  };
  const loaded = new Set([...panel.symbols, ...exclude]);
  const notLoaded = stocks.filter((symbol) => !loaded.has(symbol));
  const notSeen = exclude.filter((symbol) => !panel.seen.has(symbol));
  return [
    ...sentence(notLoaded, 'No prices were found for'),
    ...sentence(notSeen, 'There is no stock to leave out called'),
  ];
}

async function checkName({ path, bytes }: UnpackedFile): Promise<void> {
  if (TABLE_NAME.test(baseName(path))) return;
  const problem = foreignFormat(await bytes.peek(8));
  throw new NoTable(`${path}: ${problem ?? 'in a folder or archive, only .csv, .tsv and .txt files are read.'}`);
}

function whyEmpty(options: ReadOptions, panel: Panel, log: Log): InputError {
  const filters = (['stocks', 'exclude', 'from', 'to', 'membersOn'] as const).filter((key) => options[key]);
  if (filters.length) {
    const problem = 'No prices are left after the stock and date filters. Widen them.';
    return new InputError([problem, ...unmatchedFilters(options, panel)].join(' '), 'bad-input', filters);
  }
  const [row] = log.skipped.findings.first;
  const { name, source } = log.files.at(-1)!;
  const example = row ? ` (line ${row.line}: ${row.reason})` : '';
  const problem = `${name}: no row has a price in ${source}${example}. Export it again, or name another column.`;
  return new InputError(problem, 'bad-input', [row?.reason === 'no symbol' ? 'symbolColumn' : 'closeColumn']);
}
