import type { Models } from './contract.ts';

export const models: Models = { 'always-up': { fit: async () => () => 1 } };
