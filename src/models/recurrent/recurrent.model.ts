import * as v from 'valibot';
import { oneOf } from '../../common/schemas.ts';
import { competingNetwork, COMPETITOR_SETTINGS } from '../competitor.ts';
import { setting } from '../settings.ts';

const cell = setting('Cell', "ALSTM's recurrent cell", v.optional(oneOf(['gru', 'lstm']), 'gru'));

export const RECURRENT = {
  lstm: competingNetwork('LSTM', 'Two LSTM layers over 20 returns'),
  alstm: {
    ...competingNetwork('ALSTM', 'Two recurrent layers, with attention over time'),
    settings: { ...COMPETITOR_SETTINGS, cell },
  },
};
