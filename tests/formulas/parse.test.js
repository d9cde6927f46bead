import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FormulaError, parseFormula } from '../../src/formulas/parse.ts';
import { anyFormula } from './any-formula.js';

function errorOf(text, names) {
  try {
    parseFormula(text, names);
  } catch (error) {
    expect(error).toBeInstanceOf(FormulaError);
    return error;
  }
}

test.each([
  ['Ref($close, -1)', '-1', /would read the future/],
  ['1 + Mean($close, -(5))', '-(5)', /would read the future/],
  ['Delta($close, 1 - 2)', '1 - 2', /cannot be computed/],
  ['Ref($close, Sign($close))', 'Sign($close)', /cannot be computed/],
  ['Ref($close, 0.5)', '0.5', /whole number/],
  ['Quantile($close, 5, 2)', '2', /q must be a number from 0 to 1/],
  ['2 * Corr($close, 5) ', 'Corr($close, 5)', /Write Corr\(x, y, n\)/],
  ['(mean($close, 5))', 'mean', /Did you mean Mean\?/],
  ['1 / close', 'close', /Did you mean \$close\?/],
  ['$close $open', '$open', /operator is missing/],
  ['$close ^ 2', ' ^ ', /There is no \^/],
  ['1 < $close < 3', ' < ', /chained/],
  ['Mean($close, 5', '5', /Expected \)/],
  ['$close > 1 ? 1 : 0', '?', /Unexpected/],
  ['', '', /empty/],
  ['1e999', '1e999', /only numbers/],
  ['constructor("alert(1)")', 'constructor', /no operator/],
  ['__proto__', '__proto__', /no field/],
  ['$close.constructor("x")()', '$close.constructor("x")()', /only numbers/],
  ['Abs($close[1])', '$close[1]', /only numbers/],
])('%j is refused at %j', (text, place, reason) => {
  const error = errorOf(text);
  expect(error.reason).toMatch(reason);
  expect(text.slice(error.place.from, error.place.to)).toBe(place);
  expect(error.message).toContain(`character ${error.place.from + 1} `);
});

test('size and nesting have limits, also through names', () => {
  for (const text of ['('.repeat(3000), `${'-'.repeat(3000)}1`, '1+'.repeat(1900) + 1, '1**'.repeat(1300) + 1]) {
    expect(errorOf(text).reason).toMatch(/nested more than 64/);
  }
  expect(errorOf('1?'.repeat(1999)).reason).toBeDefined();
  expect(errorOf(' '.repeat(4001)).reason).toMatch(/more than 4000 characters/);
  const names = new Map([['x', parseFormula('$close')]]);
  for (let doubling = 0; doubling < 8; doubling++) names.set('x', parseFormula('x + x', names));
  expect(errorOf('x + x', names).reason).toMatch(/Written out in full/);
});

test.each([
  ['Sub(Div(Mean( $close,5.0 ),$close),1)', 'Mean($close, 5) / $close - 1'],
  ['-$close ** 2 * (-2) ** 2', '-Power($close, 2) * Power(-2, 2)'],
  ['1 - (2 - $low) / (n * 3)', '1 - (2 - $low) / (20 * 3)'],
  ['-(Mean($low, n) + 1)', '-(Mean($low, 20) + 1)'],
])('%s is spelt %s', (text, standard) => {
  expect(parseFormula(text, new Map([['n', parseFormula('20')]])).text).toBe(standard);
});

test('the standard spelling parses back to the same formula', () => {
  const property = fc.property(anyFormula, (text) => {
    const formula = parseFormula(text);
    expect(parseFormula(formula.text)).toEqual(formula);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('any text is either a formula or an error with a place in it', () => {
  const piece = fc.constantFrom(...'$close Ref ( ) ( ) , 1 - ** < ? : . [ ] " ; ~ x \u001b'.split(' '), ' ');
  const property = fc.property(fc.string({ unit: piece }), (text) => {
    const { place = { from: 0, to: 0 }, message = '' } = errorOf(text) ?? {};
    expect(0 <= place.from && place.from <= place.to && place.to <= text.length).toBe(true);
    expect(message).not.toContain('\u001b');
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
