import { alstm } from './alstm.ts';
import { lstmOn } from './lstm.ts';

export const learners = { lstm: lstmOn(async (study) => study.history.carried), alstm };
