import { beforeAll, expect, test } from 'vitest';
import { chunks, range } from '../../src/common/arrays.ts';
import { selectBackend } from '../../src/compute/backend.ts';
import { lstmOn } from '../../src/models/recurrent/lstm.ts';
import { LEARNERS } from '../../src/models/registry.ts';
import { Study } from '../../src/models/study.ts';
import { marketOf } from '../support/markets.js';
import { expectWithin } from '../support/numbers.js';
import { blend, each, expectFormula, linear, product, sigmoid } from './networks.js';

beforeAll(() => selectBackend('wasm'));

function states(cell, layers, inputs) {
  return layers.reduce((below, { input, state }) => {
    let [h, c] = [Array(64).fill(0), Array(64).fill(0)];
    return below.map((row) => {
      const [x, u] = [linear([row], input), linear([h], state)].map(([gates]) => chunks(gates, 64));
      const gate = (index, j) => sigmoid(x[index][j] + u[index][j]);
      if (cell === 'gru') {
        return (h = h.map((old, j) => (1 - gate(1, j)) * Math.tanh(x[2][j] + gate(0, j) * u[2][j]) + gate(1, j) * old));
      }
      c = c.map((old, j) => gate(1, j) * old + gate(0, j) * Math.tanh(x[2][j] + u[2][j]));
      return (h = c.map((value, j) => gate(3, j) * Math.tanh(value)));
    });
  }, inputs);
}

test('the LSTM reads the last state of its top layer', () =>
  expectFormula(LEARNERS.lstm.network({}), { channels: 1 }, ({ layers, head }, samples) =>
    samples.map((x) => linear(states('lstm', layers, x), head)[19][0]),
  ));

test.each(['gru', 'lstm'])('ALSTM with %s cells joins its last state to an attended mean', (cell) =>
  expectFormula(LEARNERS.alstm.network({ cell }), { channels: 1 }, ({ embed, layers, attend, score, head }, samples) =>
    samples.map((x) => {
      const h = states(cell, layers, each(linear(x, embed), Math.tanh));
      const scores = product(each(linear(h, attend), Math.tanh), score).flat();
      return linear([[...h[19], ...blend(scores, h)]], head)[0][0];
    }),
  ),
);

test('returns come from the given prices, and are standardised over the training days of all stocks', async () => {
  const market = marketOf(range(0, 5).map((day) => [1, day < 3 ? null : 1]));
  const study = new Study(market, { window: 1, length: 0 }, { first: 0, train: 2, validation: 4, test: 5, end: 5 });
  // Training samples are made on days 1 and 2, where the returns are 10% and 30%.
  const prices = Float64Array.of(100, NaN, 110, NaN, 143, NaN, 286, 50, 286, 60);
  const { perStock } = await lstmOn(async () => prices).inputs(study);
  expectWithin(perStock.values, [-2, -2, -1, -2, 1, -2, 8, -2, -2, 0], 1e-5);
  expect(Object.keys(study.learned)).toEqual(['moments']);
});
