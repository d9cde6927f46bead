// Qlib's Alpha158: 13 columns from the day's own bar, then 29 families over five windows.
import { WINDOWS } from '../features/market-features.ts';
import type { Points } from '../features/segments.ts';
import type { History } from '../market/history.ts';
import { evaluate } from './evaluate.ts';
import type { Formula } from './formula.ts';
import { parseFormula } from './parse.ts';

/** Each may use those before it. The close stands in for a missing open, high or low. */
const NAMES = {
  C: '$close',
  O: 'FillNa($open, C)',
  H: 'FillNa($high, C)',
  L: 'FillNa($low, C)',
  V: '$volume',
  span: 'H - L + 1e-12',
  dC: 'Delta(C, 1)',
  dV: 'Delta(V, 1)',
  traded: 'Abs(C / Ref(C, 1) - 1) * V',
};

const OF_THE_BAR = {
  KMID: '(C - O) / O',
  KLEN: '(H - L) / O',
  KMID2: '(C - O) / span',
  KUP: '(H - Greater(O, C)) / O',
  KUP2: '(H - Greater(O, C)) / span',
  KLOW: '(Less(O, C) - L) / O',
  KLOW2: '(Less(O, C) - L) / span',
  KSFT: '(2 * C - H - L) / O',
  KSFT2: '(2 * C - H - L) / span',
  OPEN0: 'O / C',
  HIGH0: 'H / C',
  LOW0: 'L / C',
  VWAP0: 'FillNa($vwap, (H + L + C) / 3) / C',
};

// Days are counted by the sign of their change, since a comparison would count a missing change as "no".
const OF_A_WINDOW = {
  ROC: 'Ref(C, n) / C',
  MA: 'Mean(C, n) / C',
  STD: 'Std(C, n) / C',
  BETA: 'Slope(C, n) / C',
  RSQR: 'Rsquare(C, n)',
  RESI: 'Resi(C, n) / C',
  MAX: 'Max(H, n) / C',
  MIN: 'Min(L, n) / C',
  QTLU: 'Quantile(C, n, 0.8) / C',
  QTLD: 'Quantile(C, n, 0.2) / C',
  RANK: 'Rank(C, n)',
  RSV: '(C - Min(L, n)) / (Max(H, n) - Min(L, n) + 1e-12)',
  IMAX: 'IdxMax(H, n) / n',
  IMIN: 'IdxMin(L, n) / n',
  IMXD: '(IdxMax(H, n) - IdxMin(L, n)) / n',
  CORR: 'Corr(C, Log(V + 1), n)',
  CORD: 'Corr(C / Ref(C, 1), Log(V / Ref(V, 1) + 1), n)',
  CNTP: 'Mean(Greater(Sign(dC), 0), n)',
  CNTN: 'Mean(Greater(-Sign(dC), 0), n)',
  CNTD: 'Mean(Greater(Sign(dC), 0), n) - Mean(Greater(-Sign(dC), 0), n)',
  SUMP: 'Sum(Greater(dC, 0), n) / (Sum(Greater(dC, 0), n) + Sum(Greater(-dC, 0), n) + 1e-12)',
  SUMN: 'Sum(Greater(-dC, 0), n) / (Sum(Greater(dC, 0), n) + Sum(Greater(-dC, 0), n) + 1e-12)',
  SUMD: '(Sum(Greater(dC, 0), n) - Sum(Greater(-dC, 0), n)) / (Sum(Greater(dC, 0), n) + Sum(Greater(-dC, 0), n) + 1e-12)',
  VMA: 'Mean(V, n) / (V + 1e-12)',
  VSTD: 'Std(V, n) / (V + 1e-12)',
  WVMA: 'Std(traded, n) / (Mean(traded, n) + 1e-12)',
  VSUMP: 'Sum(Greater(dV, 0), n) / (Sum(Greater(dV, 0), n) + Sum(Greater(-dV, 0), n) + 1e-12)',
  VSUMN: 'Sum(Greater(-dV, 0), n) / (Sum(Greater(dV, 0), n) + Sum(Greater(-dV, 0), n) + 1e-12)',
  VSUMD:
    '(Sum(Greater(dV, 0), n) - Sum(Greater(-dV, 0), n)) / (Sum(Greater(dV, 0), n) + Sum(Greater(-dV, 0), n) + 1e-12)',
};

const COLUMNS = [
  ...Object.entries(OF_THE_BAR),
  ...Object.entries(OF_A_WINDOW).flatMap(([family, text]) =>
    WINDOWS.map((n) => [family + n, text.replace(/\bn\b/g, String(n))]),
  ),
];

export const ALPHA158_NAMES = COLUMNS.map(([name]) => name);

/** [T, N, 158], NaN where a value is missing. Without volumes, so is every column that reads them. */
export function alpha158(history: History): Points {
  const names = new Map<string, Formula>();
  for (const [name, text] of Object.entries(NAMES)) names.set(name, parseFormula(text, names));
  const formulas = COLUMNS.map(([, text]) => parseFormula(text, names));
  return { values: evaluate(history, formulas, Float32Array), width: formulas.length };
}
