import { InputError } from '../../common/errors.ts';
import { count, someOf } from '../../common/words.ts';
import type { Answers } from './answers.ts';
import { NoTable } from './context.ts';
import { forEachTable, type ReadTable } from './formats.ts';
import type { InputFile } from './options.ts';
import type { Panel } from './panel.ts';
import { addQlibFolder, isUnusedQlibPart, qlibPart } from './qlib.ts';
import { unpack, type OnProgress } from './sources.ts';
import { readTable } from './table.ts';
import { foreignFormat } from './text.ts';

const TABLE_NAME = /\/(?!readme|licen[cs]e)[^/]*\.(csv|tsv|txt|tab|dat|xls[xm]|parquet|pq)$/i;
const NOT_READ = 'in a folder or archive, only .csv, .tsv, .txt, .xlsx and .parquet files are read.';

/** Reads every table and Qlib folder among the files into a panel. */
export async function readPrices(files: InputFile[], panel: Panel, answers: Answers, onProgress?: OnProgress) {
  const { log, filters } = panel;
  const isIndex = files[0] === answers.options.index;
  const read: ReadTable = (table, blocks) => readTable(table, blocks, 'close', panel);
  const readBefore = log.files.length;
  const qlibParts = [];
  const passedOver = new Map<string, NoTable>();
  for await (const source of unpack(files, (path) => isUnusedQlibPart(path, filters), onProgress)) {
    const { path, head } = source;
    const part = await qlibPart(source);
    try {
      if (part) qlibParts.push(part);
      else if (path.includes('/') && !TABLE_NAME.test(path))
        throw new NoTable(`${path}: ${foreignFormat(head) ?? NOT_READ}`);
      else await answers.read(source, (file) => forEachTable(file, read, log), isIndex);
    } catch (error) {
      if (!(path.includes('/') && error instanceof NoTable)) throw error;
      passedOver.set(path, error);
    }
  }
  addQlibFolder(qlibParts, panel);

  if (log.files.length === readBefore) {
    const [first] = passedOver.values();
    throw (
      first ??
      new InputError('There is no file to read. Give CSV, .xlsx or Parquet files, or a folder or archive of them.')
    );
  }
  if (!panel.stocks.size) throw whyEmpty(panel);
  const paths = [...passedOver.keys()];
  if (paths.length) log.warn(`Passed over ${count(paths.length, 'file')} with no table of prices: ${someOf(paths)}.`);
}

/** Sentences about the symbols in the filters that the files do not have, with the likely spelling. */
export function unmatchedFilters({ filters: { stocks = [], exclude = [] }, seen, symbols }: Panel): string[] {
  const loose = (symbol: string) => symbol.toUpperCase().replace(/[^\p{L}\p{N}]|^0+/gu, '');
  // AAPL stands for AAPL.US too, but BRK-B is a likelier BRK.B than BRK.A is.
  const spellings = [(symbol: string) => loose(symbol.split(/[. ]/)[0]), loose];
  const sentence = (missing: string[], problem: string) => {
    if (!missing.length) return [];
    const known = new Map(spellings.flatMap((spell) => [...seen.keys()].map((each) => [spell(each), each])));
    const meant = missing.flatMap((symbol) => known.get(loose(symbol)) ?? []).filter((each) => !missing.includes(each));
    return [`${problem} ${someOf(missing)}.${meant.length ? ` Did you mean ${someOf(meant)}?` : ''}`];
  };
  const loaded = new Set([...symbols, ...exclude]);
  const notLoaded = stocks.filter((symbol) => !loaded.has(symbol));
  const notSeen = exclude.filter((symbol) => !seen.has(symbol));
  return [
    ...sentence(notLoaded, 'No prices were found for'),
    ...sentence(notSeen, 'There is no stock to leave out called'),
  ];
}

function whyEmpty(panel: Panel): InputError {
  const filters = (['stocks', 'exclude', 'from', 'to', 'membersOn'] as const).filter((key) => panel.filters[key]);
  if (filters.length) {
    const problem = 'No prices are left after the stock and date filters. Widen them.';
    return new InputError([problem, ...unmatchedFilters(panel)].join(' '), 'bad-input', filters);
  }
  const [row] = panel.log.skipped.first;
  const { name, source } = panel.log.files.at(-1)!;
  const example = row ? ` (line ${row.line}: ${row.reason})` : '';
  const problem = `${name}: no row has a price in ${source}${example}. Export it again, or name another column.`;
  return new InputError(problem, 'bad-input', [row?.reason === 'no symbol' ? 'symbolColumn' : 'closeColumn']);
}
