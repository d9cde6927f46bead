import fc from 'fast-check';
import { OPERATORS } from '../../src/formulas/operators.ts';

const NUMBERS = [0, 0.25, 1, 2, 3, 5, 11, 40];
const LEAF = fc.constantFrom('$close', '$volume', '$close', '-1', '20');

function around(inner) {
  const calls = Object.entries(OPERATORS).map(([name, { series, numbers }]) => {
    const allowed = numbers.map(({ allows }) => fc.constantFrom(...NUMBERS.filter(allows)));
    return name === 'NeighbourMean'
      ? LEAF
      : fc.tuple(...series.map(() => inner), ...allowed).map((given) => `${name}(${given})`);
  });
  return fc.oneof(...calls, { arbitrary: LEAF, weight: 10 });
}

/** The text of a formula made of any operators but the mean over neighbours, which needs a backend. */
export const anyFormula = around(around(around(LEAF)));
