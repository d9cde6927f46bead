// A deliberate mistake, for the look-ahead audit to catch. It is not in the catalogue, and must never be.
import { mean } from '../../common/arrays.ts';
import { lstmOn } from '../recurrent/lstm.ts';
import { smoother } from './smoothers.ts';

const REACH = 2;

/** MA+LSTM with its five days centred, as plotting tools smooth by default, so each value holds two later closes. */
export const leakyLstm = lstmOn(
  smoother((prices) => prices.map((_, t) => mean(prices.subarray(Math.max(0, t - REACH), t + REACH + 1)))),
);
