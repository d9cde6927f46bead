// Formulas are computed one stock at a time, so that their parts take little memory and stay in the processor's cache.
// Only a cross-sectional part is held for the whole market: it is computed first, and then read as a field is.
import { InputError } from '../common/errors.ts';
import { whole } from '../common/format.ts';
import type { Embeddings } from '../features/embeddings.ts';
import type { History } from '../market/history.ts';
import type { Market } from '../market/market.ts';
import type { CrossKernel, Day } from './cross-section.ts';
import { finite, type Series } from './element-wise.ts';
import { partsOf, type Formula } from './formula.ts';
import { OPERATORS, WINDOW, type Field, type Operator } from './operators.ts';

const MOST_BYTES = 1.5e9;
const MOST_PARTS = 2000;
/** A market lies in memory day by day, so reading or writing several stocks at once is much quicker than one. */
const BLOCK_COLUMNS = 32;
const CLOSE: Formula = { field: '$close', text: '$close', depth: 0 };

type Values = Float32Array | Float64Array;

export function fieldOf({ closes, bars }: Market, field: Field): Float64Array | undefined {
  return field === '$close' ? closes : bars?.[field.slice(1) as keyof typeof bars];
}

const operatorOf = (part: Formula): Operator | undefined => ('operator' in part ? OPERATORS[part.operator] : undefined);
const isCrossSectional = (part: Formula) => 'acrossStocks' in (operatorOf(part) ?? {});

/**
 * The formulas' values, [T, N, formulas], each as known at its day's close. NaN where a value is missing or not finite,
 * and on every day without a close. A field that the market lacks is missing. `NeighbourMean` needs the embeddings.
 */
export function evaluate<Result extends Values>(
  history: History,
  formulas: Formula[],
  Precision: { new (length: number): Result; BYTES_PER_ELEMENT: number },
  embeddings?: Embeddings,
): Result {
  const { days, stocks } = history;
  const parts = partsOf(formulas);
  const crossSections = parts.filter(isCrossSectional);
  checkSize(history, formulas.length * Precision.BYTES_PER_ELEMENT + crossSections.length * 8, parts.length);

  const panels = new Map<string, Float64Array>();
  for (const part of crossSections) {
    if (!('operator' in part)) continue;
    const panel = new Float64Array(days * stocks);
    alongDays(history, part.series, panels, panel);
    const { acrossStocks: kernel } = OPERATORS[part.operator] as { acrossStocks: CrossKernel };
    acrossStocks(history, panel, (values, day) => kernel(values, { ...day, embeddings }, part.numbers));
    panels.set(part.text, panel);
  }
  const ready = formulas.length === 1 && panels.get(formulas[0].text);
  if (ready instanceof Precision) return ready;
  const result = new Precision(days * stocks * formulas.length);
  alongDays(history, formulas, panels, result);
  return result;
}

function alongDays(history: History, formulas: Formula[], panels: Map<string, Float64Array>, out: Values): void {
  const { market, days, stocks, listed } = history;
  const width = formulas.length;
  const blockStocks = Math.ceil(BLOCK_COLUMNS / width);
  const parts = partsOf([CLOSE, ...formulas], isCrossSectional);
  const indices = new Map(parts.map((part, index) => [part.text, index]));
  const indexOf = ({ text }: Formula) => indices.get(text)!;
  const sources = parts.map((part) => ('field' in part ? fieldOf(market, part.field) : panels.get(part.text)));
  const buffers = parts.map((part, index) =>
    new Float64Array(sources[index] ? blockStocks * days : days).fill('value' in part ? part.value : NaN),
  );
  const steps = parts.flatMap((part, index) => {
    const operator = operatorOf(part);
    if (!('series' in part && operator && 'alongDays' in operator)) return [];
    const numbers = part.numbers.map((n, at) => (operator.numbers[at] === WINDOW ? n || days : n));
    return { kernel: operator.alongDays, writes: index, reads: part.series.map(indexOf), numbers };
  });

  const results = new Float64Array(blockStocks * width * days);
  for (let first = 0; first < stocks; first += blockStocks) {
    const count = Math.min(blockStocks, stocks - first);
    sources.forEach((source, index) => source && readColumns(buffers[index], source, first, count, stocks));
    for (let within = 0; within < count; within++) {
      const start = listed[first + within];
      const series = buffers.map((buffer, index) =>
        buffer.subarray(sources[index] ? within * days : 0).subarray(start, days),
      );
      for (const { kernel, writes, reads, numbers } of start < days ? steps : []) {
        kernel(
          series[writes],
          reads.map((index) => series[index]),
          numbers,
        );
      }
      formulas.forEach((formula, column) => {
        const result = results.subarray((within * width + column) * days).fill(NaN, 0, start);
        copyPricedDays(result.subarray(start, days), series[indexOf(formula)], series[0]);
      });
    }
    writeColumns(out, results, first * width, count * width, stocks * width);
  }
}

/** Some columns of a table, each laid out as a series. */
function readColumns(series: Float64Array, table: Float64Array, first: number, count: number, width: number): void {
  const days = table.length / width;
  for (let t = 0, row = first; t < days; t++, row += width) {
    for (let c = 0, at = t; c < count; c++, at += days) series[at] = table[row + c];
  }
}

function writeColumns(table: Values, series: Float64Array, first: number, count: number, width: number): void {
  const days = table.length / width;
  for (let t = 0, row = first; t < days; t++, row += width) {
    for (let c = 0, at = t; c < count; c++, at += days) table[row + c] = series[at];
  }
}

function copyPricedDays(out: Series, values: Series, closes: Series): void {
  for (let t = 0; t < out.length; t++) out[t] = finite(values[t]) + 0 * closes[t];
}

/** In place. A stock that is no member on a day takes no part in it, and gets no value. */
function acrossStocks(history: History, panel: Float64Array, kernel: (...given: [Float64Array, Day]) => void): void {
  const { days, stocks: all, market } = history;
  const [values, stocks] = [new Float64Array(all), new Int32Array(all)];
  market.members?.forEach((member, cell) => member || (panel[cell] = NaN));
  for (let day = 0, start = 0; day < days; day++, start += all) {
    let count = 0;
    for (let stock = 0; stock < all; stock++) {
      if (Number.isNaN(panel[start + stock])) continue;
      values[count] = panel[start + stock];
      stocks[count++] = stock;
    }
    kernel(values.subarray(0, count), { day, stocks: stocks.subarray(0, count) });
    for (let i = 0; i < count; i++) panel[start + stocks[i]] = finite(values[i]);
  }
}

function checkSize({ days, stocks }: History, bytesACell: number, parts: number): void {
  if (parts > MOST_PARTS) {
    throw new InputError(
      `These formulas have ${whole(parts)} different parts, over the limit of ${whole(MOST_PARTS)}.`,
      'over-limit',
    );
  }
  const bytes = days * stocks * bytesACell;
  if (bytes <= MOST_BYTES) return;
  const fit = Math.floor(MOST_BYTES / days / bytesACell);
  throw new InputError(
    `These features for ${whole(stocks)} stocks over ${whole(days)} days would take ${(bytes / 1e9).toFixed(2)} GB, ` +
      `over the limit of ${MOST_BYTES / 1e9} GB. Keep at most ${whole(fit)} stocks, or a shorter period.`,
    'over-limit',
    ['stocks', 'from', 'to'],
  );
}
