import type { ModelName } from './catalogue.ts';
import type { Model, Models } from './contract.ts';

const files = import.meta.glob<Models>('./**/*.model.ts', { eager: true, import: 'models' });

export const MODELS: Record<ModelName, Model> = Object.assign({}, ...Object.values(files));
