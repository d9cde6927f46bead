import { quote } from '../../common/words.ts';
import type { Columns, Layout } from './columns.ts';
import { columnsFor, isShareSeries, normalise, roleOf } from './headings.ts';
import { findStockColumns, SIDE_BY_SIDE } from './wide.ts';

/** What Investing.com's sites add to a stock's name. */
const FILE_SUFFIX =
  /( -)? (Stock Price History|Historical Data|Historische Daten|Données Historiques|Dados Históricos|過去データ|历史数据|과거 데이터)( \(\d+\))?$/i;

const SCORE = /^(score|y?pred(iction)?|signal|alpha)s?$/;

export function findLayout(columns: Columns): Layout {
  const { header, file, quantity } = columns;
  const symbol = file.options.wide ? undefined : columns.findSymbols();
  if (quantity === 'probability') return predictionsLayout(columns, symbol);
  const stocks = symbol === undefined && findStockColumns(columns);
  if (stocks) return stocks;

  const column = findValues(columns, symbol);
  const isRaw = !file.options.closeColumn && roleOf(header[column]) === 'close';
  const factor = (role: 'divisor' | 'multiplier') => (isRaw ? columnsFor(header, role).at(0) : undefined);
  const [divisor, multiplier] = [factor('divisor'), factor('multiplier')];
  const halts = (['trading', 'halted'] as const).map((role) => ({ column: columnsFor(header, role)[0], role }));
  const applied = (sign: string, factor?: number) => (factor === undefined ? '' : ` ${sign} ${header[factor]}`);
  const heading = header[column] || `column ${column + 1}`;
  const beside = columns.all.filter((each) => columns.dateColumnOf(each, true) === columns.dateColumnOf(column, true));
  const headed = (name: RegExp) => columns.all.find((each) => name.test(normalise(header[each])));
  const series = headed(/^(series|sctysrs)$/);
  return {
    shape: symbol === undefined ? 'single' : 'long',
    source: heading + applied('/', divisor) + applied('×', multiplier),
    values: [{ column, symbol: file.name.replace(FILE_SUFFIX, ''), beside }],
    fields: header,
    series: series !== undefined && series !== symbol && areNseSeries(columns.cellsOf(series)) ? series : undefined,
    origin: headed(/^source$/),
    symbol,
    divisor,
    multiplier,
    halts: halts.filter(({ column }) => column >= 0),
    signMarksQuote: /^(dly)?prc$/.test(normalise(heading)),
  };
}

/** Without a column of probabilities, the scores are in the column that says so, or in the only other one. */
function predictionsLayout(columns: Columns, symbol?: number): Layout {
  const { header, file, listed } = columns;
  const others = columns.all.filter((column) => column !== symbol && header[column] && !roleOf(header[column]));
  const named = columns.all.filter((column) => SCORE.test(normalise(header[column])));
  const probabilities = columns.valuesIn(header);
  const [column, second] = [probabilities, named, others].find((found) => found.length) ?? [];
  if (symbol === undefined || column === undefined || second !== undefined) {
    file.refuse(`predictions need the columns date, symbol and probability (or score), but the columns are ${listed}.`);
  }
  const values = [{ column, symbol: '', beside: [] }];
  return { shape: 'long', values, source: header[column], fields: header, symbol, ranksOnly: !probabilities.length };
}

/** A day's file may open with hundreds of bonds, of several series. */
function areNseSeries(cells: string[]): boolean {
  const codes = [...new Set(cells.map(normalise))];
  const isKnown = (code: string) => isShareSeries(code) || (codes.length > 1 && /^(g[bs]|n\d)$/.test(code));
  return codes.every((code) => code.length === 2) && codes.some(isKnown);
}

function findValues(columns: Columns, symbol: number | undefined): number {
  const { header, file } = columns;
  const found = columns.valuesIn(header);
  if (found.length === 1) return found[0];
  if (new Set(found.map((column) => columns.dateColumnOf(column))).size > 1) file.refuse(SIDE_BY_SIDE);
  if (found.length) columns.ask(`several columns are headed ${quote(header[found[0]])}.`, 'close', found);

  const numeric = columns.all.filter((column) => column !== symbol && columns.holdsNumbers(column));
  if (columns.headerRow < 0) columns.ask('no headings tell which column holds the closes.', 'close', numeric);
  const named = file.options.closeColumn ? ` ${quote(file.options.closeColumn)}` : '';
  const problem = `no price column${named}: the columns are ${columns.listed}. Export the closes too, unless one of these holds them.`;
  return columns.ask(problem, 'close', numeric, symbol === undefined ? 'wide' : undefined);
}
