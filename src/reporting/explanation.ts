import { fixed, percent } from '../common/format.ts';
import type { Explanation } from '../models/study.ts';
import type { TableData } from './table.ts';

const KINDS = {
  coefficients: {
    title: 'Coefficients',
    about: 'The change in the log odds for one standard deviation of a feature. Related features share their effect.',
    column: { name: 'Coefficient', format: (value: number | null) => fixed(value, 4) },
  },
  importances: {
    title: 'Importances',
    about: "Each feature's share of what the trees' splits gained on the training days. Trees find gains in noise too.",
    column: { name: 'Share of gain', format: (value: number | null) => percent(value) },
  },
};

/** A model's features, the largest in size first. */
export function explain({ kind, features }: Explanation, { refitMonths }: { refitMonths?: number } = {}) {
  const { title, about, column } = KINDS[kind];
  const rows = features
    .toSorted((a, b) => Math.abs(b.value) - Math.abs(a.value))
    .map(({ name, value }) => [name, value]);
  const table: TableData = { columns: [{ name: 'Feature' }, column], rows };
  return { title, table, about: refitMonths ? `${about} This is the first of the run's fits.` : about };
}
