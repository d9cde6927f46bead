// Formulas are computed one stock at a time, so that their parts take little memory and stay in the processor's cache.
// Only a cross-sectional part is held for the whole market: it is computed first, and then read as a field is.
import { InputError } from '../common/errors.ts';
import { whole } from '../common/format.ts';
import type { Embeddings } from '../features/embeddings.ts';
import type { History } from '../market/history.ts';
import type { Market } from '../market/market.ts';
import type { CrossKernel, Day } from './cross-section.ts';
import { finite } from './element-wise.ts';
import { partsOf, type Formula } from './formula.ts';
import { OPERATORS, WINDOW, type Field, type Operator } from './operators.ts';

const MOST_BYTES = 1.5e9;
const MOST_PARTS = 2000;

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
  const result = new Precision(days * stocks * formulas.length);
  alongDays(history, formulas, panels, result);
  return result;
}

function alongDays(history: History, formulas: Formula[], panels: Map<string, Float64Array>, out: Values): void {
  const { market, days, stocks, listed } = history;
  const parts = partsOf(formulas, isCrossSectional);
  const indices = new Map(parts.map((part, index) => [part.text, index]));
  const indexOf = ({ text }: Formula) => indices.get(text)!;
  const buffers = parts.map((part) => new Float64Array(days).fill('value' in part ? part.value : NaN));
  const steps = parts.map((part, index): ((series: Float64Array[], firstCell: number) => void) | undefined => {
    const panel = 'field' in part ? fieldOf(market, part.field) : panels.get(part.text);
    if (panel) return (series, firstCell) => readColumn(series[index], panel, firstCell, stocks);
    if (!('operator' in part)) return;
    const operator = OPERATORS[part.operator] as Extract<Operator, { alongDays: unknown }>;
    const numbers = part.numbers.map((n, at) => (operator.numbers[at] === WINDOW ? n || days : n));
    const reads = part.series.map(indexOf);
    return (series) =>
      operator.alongDays(
        series[index],
        reads.map((each) => series[each]),
        numbers,
      );
  });

  const results = formulas.map(indexOf);
  out.fill(NaN);
  for (let stock = 0; stock < stocks; stock++) {
    if (listed[stock] === days) continue;
    const series = listed[stock] ? buffers.map((buffer) => buffer.subarray(listed[stock])) : buffers;
    const firstCell = listed[stock] * stocks + stock;
    for (const step of steps) step?.(series, firstCell);
    const columns = results.map((index) => series[index]);
    writeColumns(out, columns, market.closes, firstCell, stocks);
  }
}

function readColumn(series: Float64Array, panel: Float64Array, firstCell: number, stocks: number): void {
  for (let t = 0, cell = firstCell; t < series.length; t++, cell += stocks) series[t] = panel[cell];
}

function writeColumns(out: Values, columns: Float64Array[], closes: Float64Array, firstCell: number, stocks: number) {
  const width = columns.length;
  for (let t = 0, cell = firstCell; cell < closes.length; t++, cell += stocks) {
    if (closes[cell] > 0) for (let c = 0; c < width; c++) out[cell * width + c] = finite(columns[c][t]);
  }
}

/** In place. A stock that is no member on a day takes no part in it, and gets no value. */
function acrossStocks(history: History, panel: Float64Array, kernel: (...given: [Float64Array, Day]) => void): void {
  const { days, stocks: all } = history;
  const [values, stocks] = [new Float64Array(all), new Int32Array(all)];
  for (let day = 0, start = 0; day < days; day++, start += all) {
    let count = 0;
    for (let stock = 0; stock < all; stock++) {
      if (!history.member(start + stock)) panel[start + stock] = NaN;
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
