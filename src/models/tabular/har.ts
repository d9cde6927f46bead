// After Corsi's HAR model (2009): a regression on the volatility of the last day, week and month. Each is taken over
// that of the last 60 days, which is what the label compares with.
import type { Study } from '../study.ts';
import { regress } from './logistic.ts';
import { formulaTable, RETURN } from './table.ts';

const relative = (days: number) => `Mean(Abs(${RETURN}), ${days}) / Mean(Abs(${RETURN}), 60)`;
const FORMULAS = { 'last day': relative(1), 'last week': relative(5), 'last month': relative(22) };

export async function fit(study: Study) {
  return regress(study, await formulaTable(study, 'HAR features', FORMULAS), 1);
}
