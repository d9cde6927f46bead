// From a window of returns and dates to the rows that an encoder and a decoder start from.
import type { Mask } from '../../compute/dropout.ts';
import { compose, contract, drop, linear, rearrange } from '../../compute/ops/index.ts';
import * as tf from '../../compute/tf.ts';
import { positions, table } from '../layers.ts';
import { matrix, Parameter, type Weights } from '../parameters.ts';
import { LOOK_BACK } from '../recurrent/returns.ts';
import { CALENDAR } from './inputs.ts';
import { sequenceOf, type Sequence } from './parts.ts';

/** A decoder's rows: the last ten days, then the day to forecast. */
export const DECODED = 11;

/** The row of the window that a decoder's row stands for. Its last lies one past the window's end. */
export const encoderRow = (row: number) => row + LOOK_BACK + 1 - DECODED;

/** [DECODED, L]: the last ten values, then a zero. */
export const LATEST = table(DECODED, LOOK_BACK, (row, from) => from === encoderRow(row));

/** The returns, [S, L], and the calendars of the encoder's rows and of the decoder's. */
export function readWindows(windows: tf.Tensor) {
  const channels = (first: number, count: number) => tf.slice(windows, [0, first], [-1, count]);
  const calendar = channels(1, CALENDAR);
  const columns = LOOK_BACK * CALENDAR;
  const from = (rows: tf.Tensor, row: number) => tf.slice(tf.reshape(rows, [-1, columns]), [0, row * CALENDAR]);
  const tomorrow = from(channels(1 + CALENDAR, CALENDAR), LOOK_BACK - 1);
  return {
    returns: tf.reshape(channels(0, 1), [-1, LOOK_BACK]),
    calendar,
    decoderCalendar: tf.reshape(tf.concat([from(calendar, encoderRow(0)), tomorrow], 1), [-1, CALENDAR]),
  };
}

/** For a width-3 convolution whose `padding` rows wrap round: row 3j + k picks tap k of output j. */
export function taps(length: number, padding: number) {
  const outputs = length + 2 * padding - 2;
  return table(
    3 * outputs,
    length,
    (row, from) => from === (Math.floor(row / 3) + (row % 3) - padding + length) % length,
  );
}

/** Drop(Conv3 x + Lin⁰ calendar + PE), from values [S, length] to [S·length, d]. */
export function embedding(length: number, d: number, { positional }: { positional: boolean }) {
  const parameters = {
    values: new Parameter([3, d], (random) => Math.sqrt(2 / 3) * random.normal()),
    calendar: matrix(CALENDAR, d),
  };
  const [neighbours, encoding] = [taps(length, 1), positions(length, d)];
  const places = table(length, length, (row, column) => row === column);

  function apply(weights: Weights<typeof parameters>, values: tf.Tensor, calendar: tf.Tensor, mask: Mask): Sequence {
    // It is one dense layer, in which PE is the weights of inputs that mark each row's place.
    const inputs = [tf.reshape(contract('s u, j u -> s j', values, neighbours()), [-1, 3]), calendar];
    if (positional) inputs.push(rearrange('t u -> st u', places(), { s: values.shape[0] }));
    const narrow = tf.concat(inputs, 1);
    const affine = tf.concat([weights.values, weights.calendar, ...(positional ? [encoding()] : []), tf.zeros([1, d])]);
    const rows = linear(narrow, affine);
    // With no dropout between them, the next layer reads the narrow inputs: the same function for less work.
    if (mask.scale === 1) return { rows, through: (layer) => linear(narrow, compose(affine, layer)) };
    return sequenceOf(drop(rows, mask));
  }
  return { parameters, apply };
}
