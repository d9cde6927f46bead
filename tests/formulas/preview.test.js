import { beforeAll, expect, test } from 'vitest';
import { previewSignal, previewStock } from '../../src/analysis/formula-preview.ts';
import { selectBackend } from '../../src/compute/backend.ts';
import { openStudy, runExperiment } from '../../src/experiment/run.ts';
import { parseSettings } from '../../src/experiment/settings.ts';
import { parseCells } from '../../src/formulas/cells.ts';
import { EXAMPLES } from '../../src/notebook/sections/formulas/examples.ts';
import { judgeAfter } from '../../src/reporting/verdict.ts';
import { editMarket, QUICK, smallMarket } from '../support/markets.js';

beforeAll(() => selectBackend('wasm'));

const studyOf = (market, settings) => openStudy(market, parseSettings({ ...QUICK, ...settings }));

test.each([{}, { horizon: 5 }, { target: 'volatile', horizon: 5 }])(
  'a preview of %j is the same whatever happens from the first test day on',
  async (settings) => {
    const text = 'CSRank(Mean($close, 5) / $close)';
    const preview = async (study) => [await previewStock(study, text, 0), await previewSignal(study, text)];
    const from = (day) =>
      editMarket(smallMarket(), (close, date, symbol) => (date < day ? close : symbol.charCodeAt(3)));
    const [stock, signal] = await preview(studyOf(smallMarket(), settings));
    expect([stock.dates.at(-1), signal.dates.at(-1)]).toEqual(['2024-01-31', '2024-01-31']);
    expect(await preview(studyOf(from(QUICK.testFrom), settings))).toEqual([stock, signal]);
    expect(await preview(studyOf(from('2024-01-31'), settings))).not.toEqual([stock, signal]);
  },
);

test("a score is set against the next day's return, and not its own day's", async () => {
  const market = smallMarket();
  const zigzag = editMarket(market, (_, date, symbol) => {
    const [day, stock] = [market.dates.indexOf(date), market.symbols.indexOf(symbol)];
    return 100 + (day % 2) * (stock + 1);
  });
  expect((await previewSignal(studyOf(zigzag), '$close / Ref($close, 1)')).ic.mean).toBeCloseTo(-1, 12);
});

test('a cell may use those above it, and is then written out in full', () => {
  const texts = { r: '$close / Ref($close, 1) - 1', early: 'late', late: '-Std(r, 20)', Mean: '1', 'a b': '1' };
  const cells = [...Object.entries(texts), ['r', '2']].map(([name, text]) => ({ name, text }));
  const [, early, late, ...misnamed] = parseCells(cells);
  expect(early.error.reason).toMatch(/no field or earlier formula named "late"/);
  expect(late.formula.text).toBe('-Std($close / Ref($close, 1) - 1, 20)');
  expect(misnamed.map(({ nameProblem }) => nameProblem)).toEqual(
    [/reserved/, /letter/, /above/].map((text) => expect.stringMatching(text)),
  );
});

test('every example can be read', () => {
  expect(parseCells(EXAMPLES).filter(({ formula, nameProblem }) => !formula || nameProblem)).toEqual([]);
});

test('the verdict multiplies its p by the formulas tried', async () => {
  const { test: forecast } = await runExperiment(smallMarket(), { ...QUICK, model: 'momentum' }, { backend: 'wasm' });
  const isRight = (i) => (i * 7919) % 100 < 66;
  const probabilities = forecast.probabilities.map((p, i) => 0 * p + Number(isRight(i) === (forecast.labels[i] === 1)));
  const [once, often] = [1, 10].map((tries) => judgeAfter(tries, [{ ...forecast, probabilities }]).verdict);
  const p = (verdict) => Number(/p = ([\d.]+)/.exec(verdict)[1]);
  expect(once).toMatch(/more than luck would explain/);
  expect(often).toMatch(/luck could easily make .* the 10 formulas tried/);
  expect(p(often)).toBeCloseTo(10 * p(once), 1);
});
