import type { Models } from '../contract.ts';
import { lstmOn } from '../recurrent/lstm.ts';
import { SMOOTHERS } from './smoothers.ts';

export const models: Models = Object.fromEntries(
  Object.entries(SMOOTHERS).map(([name, prices]) => [name, lstmOn(prices)]),
);
