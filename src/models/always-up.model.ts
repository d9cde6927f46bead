import type { Model } from './model.ts';

export const ALWAYS_UP = {
  'always-up': {
    label: 'Always up',
    about: 'Says that every stock will rise',
    role: 'reference',
    settings: {},
    targets: ['up'],
    fit: async () => () => 1,
  } satisfies Model,
};
