import type { Models } from '../contract.ts';
import { alstm } from './alstm.ts';
import { lstmOn } from './lstm.ts';

export const models: Models = { lstm: lstmOn(async (study) => study.history.carried), alstm };
