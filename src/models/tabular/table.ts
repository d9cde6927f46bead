// What the regression and the trees read: a row of numbers for each stock-day.
import { range } from '../../common/arrays.ts';
import { Random } from '../../common/random.ts';
import { allSegments, type Points } from '../../features/segments.ts';
import { tokenVectors } from '../../features/tokens.ts';
import { alpha158, ALPHA158_NAMES } from '../../formulas/alpha158.ts';
import { formulaColumns } from '../../formulas/columns.ts';
import type { History } from '../../market/history.ts';
import { tokensOf } from '../craft/stages.ts';
import { lackingBars } from '../market-aware/inputs.ts';
import type { Study } from '../study.ts';
import type { InputSettings } from './tabular.model.ts';

/** One of the columns of some points, with NaN for a missing value. Points are never joined, which would copy them. */
export interface Column extends Points {
  name: string;
  offset: number;
}

/** The rows of a table that a model is fitted on, and a label of 0 or 1 for each. */
export interface Samples {
  rows: Int32Array;
  labels: Uint8Array;
}

/** Quantiles are taken from at most this many samples. */
const QUANTILE_SAMPLES = 30_000;

export const RETURN = '($close / Ref($close, 1) - 1)';
const VOLATILITY = `Std(${RETURN}, 60)`;
const daysAgo = (days: number) => (days ? `${days} day${days > 1 ? 's' : ''} ago` : 'today');

const BASIC = Object.fromEntries([
  ...range(0, 5).map((n) => [`return ${daysAgo(n)}`, `${n ? `Ref(${RETURN}, ${n})` : RETURN} / ${VOLATILITY}`]),
  ...[5, 10, 20, 60].map((n) => [`${n}-day momentum`, `Log($close / Ref($close, ${n})) / ${VOLATILITY}`]),
  ...[1, 5, 20].map((n) => [`${n}-day relative volatility`, `Mean(Abs(${RETURN}), ${n}) / ${VOLATILITY}`]),
  ['log 60-day volatility', `Log(${VOLATILITY})`],
]);

export function columnsOf(points: Points, names: string[]): Column[] {
  return names.map((name, offset) => ({ ...points, name, offset }));
}

/** `formulas` are by name. */
export async function formulaTable(study: Study, stage: string, formulas: Record<string, string>): Promise<Column[]> {
  const texts = Object.values(formulas);
  return columnsOf(await study.stage(stage, texts, () => formulaColumns(study.history, texts)), Object.keys(formulas));
}

/** The chosen inputs, then the user's features. */
export async function tableOf(study: Study<InputSettings>): Promise<Column[]> {
  const { features } = study.settings;
  const named = features && Object.fromEntries(features.map((text) => [text, text]));
  const extra = named ? await formulaTable(study, 'features', named) : [];
  return [...(await inputsOf(study)), ...extra];
}

async function inputsOf(study: Study<InputSettings>): Promise<Column[]> {
  const { history, market } = study;
  const { inputs, w, segments } = study.settings;
  if (inputs === 'basic') {
    const own = await formulaTable(study, 'basic features', BASIC);
    const names = own.map(({ name }) => `${name}, less the day's mean`);
    return [...own, ...columnsOf(lessDailyMeans(history, own[0]), names)];
  }
  if (inputs === 'alpha158') {
    study.notes.push(...lackingBars(market));
    // Under the name that MASTER's scaled copy has, so that only one of the two is held.
    return columnsOf(await study.stage('Alpha158', ['as computed'], () => alpha158(history)), ALPHA158_NAMES);
  }
  const values =
    inputs === 'tokens' ? tokenVectors(await tokensOf(study), w) : allSegments(history, w, segments).values;
  const names = range(1, w).map((j) => `${segments === 'ratio' ? 'price' : 'return'} ${daysAgo(w - 1 - j)}`);
  return columnsOf({ values, width: w - 1 }, names);
}

/** The means are over the day's members that have a value. */
function lessDailyMeans(history: History, { values, width }: Points): Points {
  const result = new Float32Array(values.length);
  for (let day = 0; day < history.days; day++) {
    const cells = history.active(day, 0);
    for (let c = 0; c < width; c++) {
      let total = 0;
      let count = 0;
      for (let i = 0; i < cells.length; i++) {
        if (!Number.isFinite(values[cells[i] * width + c])) continue;
        total += values[cells[i] * width + c];
        count++;
      }
      for (let i = 0; i < cells.length; i++)
        result[cells[i] * width + c] = values[cells[i] * width + c] - total / count;
    }
  }
  return { values: result, width };
}

export function trainingSamples(study: Study): Samples {
  const { labels } = study;
  const rows = study.trainingCells();
  const known = new Uint8Array(rows.length);
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    if (labels[rows[i]] < 0) continue;
    known[count] = labels[rows[i]];
    rows[count++] = rows[i];
  }
  return { rows: rows.subarray(0, count), labels: known.subarray(0, count) };
}

/** Each column's known values, in ascending order, over the rows or an even sample of them. */
export function sortedValues(columns: Column[], rows: Int32Array): Float32Array[] {
  const [random, size] = [new Random(0), Math.min(rows.length, QUANTILE_SAMPLES)];
  const picked = new Int32Array(size).map((_, i) => rows[Math.floor(((i + random.uniform()) * rows.length) / size)]);
  return columns.map((column) => {
    const known = knownValues(column, picked);
    // A column that is rarely filled, or that rarely varies, is read in full.
    return known[0] < known[known.length - 1] ? known : knownValues(column, rows);
  });
}

function knownValues({ values, width, offset }: Column, rows: Int32Array): Float32Array {
  const known = new Float32Array(rows.length);
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    known[count] = values[rows[i] * width + offset];
    if (Number.isFinite(known[count])) count++;
  }
  known.subarray(0, count).sort();
  return count && known[0] === known[count - 1] ? known.slice(0, 1) : known.slice(0, count);
}

/** Kept off 0 and 1, so that its log odds are finite. */
export function baseRate({ labels }: Samples): number {
  const rate = labels.reduce((total, label) => total + label, 0) / labels.length;
  return Math.min(Math.max(rate, 1e-9), 1 - 1e-9);
}

export const sigmoid = (logit: number) => 1 / (1 + Math.exp(-logit));
