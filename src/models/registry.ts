import type { ModelName } from './catalogue.ts';
import type { Learner } from './contract.ts';

const files = import.meta.glob('./*/learners.ts', { eager: true, import: 'learners' });

/** The code of every model that is a network. */
export const LEARNERS: Record<ModelName, Learner> = Object.assign({}, ...Object.values(files));
