import { InputError } from '../../common/errors.ts';
import { count, someOf } from '../../common/words.ts';
import { Lookout } from './lookout.ts';
import { stockFilter, type InputFile, type ReadOptions } from './options.ts';
import { Panel } from './panel.ts';
import { NoTable } from './problems.ts';
import { isUnusedQlibPart, QlibFolder } from './qlib.ts';
import { Log } from './report.ts';
import { Skim } from './skim.ts';
import { baseName, stem, unpack, type Source } from './sources.ts';
import { readTable } from './table.ts';
import { foreignFormat } from './text.ts';

export type OnProgress = (fraction: number) => void;

const TABLE_NAME = /^(?!readme|licen[cs]e).*\.(csv|tsv|txt|tab|dat)$/i;

/** Reads every table and Qlib folder among the files into one panel. */
export async function readPanel(
  files: InputFile[],
  options: ReadOptions,
  log: Log,
  onProgress?: OnProgress,
): Promise<Panel> {
  const panel = new Panel();
  const readBefore = log.files.length;
  const qlib = new QlibFolder();
  const passedOver: { path: string; error: NoTable }[] = [];
  const lookout = new Lookout(panel, () => skimFiles(files, options));
  const sources = unpack(files, {
    ignore: (path) => isUnusedQlibPart(path, options),
    onList: (paths) => lookout.list(namesOfTables(paths, options)),
    onProgress: (progress) => (onProgress?.(progress.fraction), lookout.look(progress)),
  });
  for await (const source of sources) {
    if (await qlib.take(source)) continue;
    const inFolder = source.path.includes('/');
    try {
      if (inFolder) await checkName(source);
      await readTable(source, 'close', options, panel, log);
      lookout.countNames();
    } catch (error) {
      if (!(inFolder && error instanceof NoTable)) throw error;
      passedOver.push({ path: source.path, error });
    }
  }
  qlib.addTo(panel, options, log);
  onProgress?.(1);

  if (log.files.length === readBefore)
    throw (
      passedOver[0]?.error ??
      new InputError('There is no file to read. Give CSV files, or a folder or archive of them.')
    );
  if (panel.isEmpty) throw new InputError(whyEmpty(options, log));
  const paths = passedOver.map(({ path }) => path);
  if (paths.length) log.warn(`Passed over ${count(paths.length, 'file')} with no table of prices: ${someOf(paths)}.`);
  return panel;
}

async function skimFiles(files: InputFile[], options: ReadOptions): Promise<void> {
  const skim = new Skim(options);
  for await (const source of unpack(files, { ignore: (path) => isUnusedQlibPart(path, options) })) {
    if (!source.path.includes('/') || TABLE_NAME.test(baseName(source.path))) await skim.count(source);
  }
}

/** The stocks that the files would hold, were each named after one. A name cannot show who trades in a period. */
function namesOfTables(paths: string[], options: ReadOptions): string[] {
  if (options.from || options.to) return [];
  const tables = paths.filter((path) => TABLE_NAME.test(baseName(path).replace(/\.gz$/i, '')));
  return tables.map(stem).filter(stockFilter(options));
}

async function checkName({ path, bytes }: Source): Promise<void> {
  if (TABLE_NAME.test(baseName(path))) return;
  throw new NoTable(
    `${path}: ${foreignFormat(await bytes.peek(8)) ?? 'in a folder or archive, only .csv, .tsv and .txt files are read.'}`,
  );
}

function whyEmpty({ stocks, exclude, from, to, membersOn }: ReadOptions, log: Log): string {
  if (stocks || exclude || from || to || membersOn) {
    return 'No prices are left after the stock and date filters. Widen them, and spell symbols as the file does.';
  }
  const [row] = log.skipped.findings.first;
  const { name, source } = log.files.at(-1)!;
  return `${name}: no row has a price in ${source}${row ? ` (line ${row.line}: ${row.reason})` : ''}. Export it again, or name another column with --${row?.reason === 'no symbol' ? 'symbol' : 'close'}-column.`;
}
