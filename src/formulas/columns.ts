// Users' formulas over a market.
import { InputError } from '../common/errors.ts';
import { embed, type Embeddings } from '../features/embeddings.ts';
import type { Points } from '../features/segments.ts';
import type { History } from '../market/history.ts';
import { evaluate, fieldOf } from './evaluate.ts';
import { barFieldsOf, readsNeighbours, type Formula } from './formula.ts';
import { parseFormula } from './parse.ts';

/** The paper's, whatever a model's own settings, so that a formula means the same everywhere. */
const EMBEDDING = { window: 60, rank: 10 };

const embeddings = new WeakMap<History, Embeddings>();

/** [T, N, formulas], each value as known at its day's close, and NaN where it is missing. */
export async function formulaColumns(history: History, texts: readonly string[]): Promise<Points> {
  const formulas = texts.map((text) => parseFormula(text));
  return { values: evaluate(history, formulas, Float32Array, await prepare(history, formulas)), width: texts.length };
}

/** The same of one formula, [T, N], in double precision. */
export async function formulaValues(history: History, text: string): Promise<Float64Array> {
  const formulas = [parseFormula(text)];
  return evaluate(history, formulas, Float64Array, await prepare(history, formulas));
}

/** Refuses a field that the prices lack. Embeddings are made only if they are read, and need a backend. */
async function prepare(history: History, formulas: Formula[]): Promise<Embeddings | undefined> {
  const all = formulas.map(({ text }) => text).join();
  const lacking = barFieldsOf(all).filter((field) => !fieldOf(history.market, field));
  if (lacking.length) throw new InputError(`A formula reads ${lacking.join(' and ')}, which these prices do not have.`);
  if (!readsNeighbours(all)) return;
  if (!embeddings.has(history)) embeddings.set(history, await embed(history, EMBEDDING));
  return embeddings.get(history);
}
