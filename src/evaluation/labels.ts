// The names of the figures and tests, and the digits with which each figure is shown.
import { fixed, percent } from '../common/format.ts';
import type { Figure } from './daily.ts';

export const FIGURE_LABELS: Record<Figure, string> = {
  acc: 'ACC',
  mcc: 'MCC',
  asr: 'ASR',
  rmdd: 'RMDD',
  totalReturn: 'return',
};

export function show(figure: Figure, value: number | null): string {
  return figure === 'rmdd' || figure === 'totalReturn' ? percent(value) : fixed(value, 3);
}

export const TEST_LABELS = {
  dieboldMariano: 'Diebold–Mariano',
  bootstrapDifference: 'Bootstrap, difference in accuracy',
  pesaranTimmermann: 'Pesaran–Timmermann, pooled',
  bootstrapSkill: 'Bootstrap, directional skill',
  jobsonKorkie: 'Jobson–Korkie–Memmel',
};
export type TestName = keyof typeof TEST_LABELS;
export const TEST_NAMES = Object.keys(TEST_LABELS) as TestName[];
