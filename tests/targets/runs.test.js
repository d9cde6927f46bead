import { describe, expect, test } from 'vitest';
import { runAudit } from '../../src/analysis/audit.ts';
import { pairsOf, testPairs } from '../../src/analysis/compare/pairs.ts';
import { detailScenario, summarisePair } from '../../src/analysis/compare/summary.ts';
import { compareRuns } from '../../src/analysis/compare/table.ts';
import { PAPER_TRADING } from '../../src/evaluation/backtest.ts';
import { callsOf, predictionRows } from '../../src/evaluation/forecast.ts';
import { headlineScores, measure } from '../../src/evaluation/metrics.ts';
import { keyOfRun } from '../../src/experiment/key.ts';
import { predictNextDay } from '../../src/experiment/next.ts';
import { runExperiment } from '../../src/experiment/run.ts';
import { forecastFromRows } from '../../src/experiment/score.ts';
import { parseSettings } from '../../src/experiment/settings.ts';
import { overHorizon } from '../../src/models/classical/arma.ts';
import { standingsTable } from '../../src/reporting/comparison-tables.ts';
import { pairSentence } from '../../src/reporting/pair-sentence.ts';
import { describeBacktest, gateNote, scoresTable } from '../../src/reporting/scores.ts';
import { textRows } from '../../src/reporting/table.ts';
import { cutMarket, editMarket, predictionsOf, QUICK, smallMarket } from '../support/markets.js';

const market = smallMarket();
const VOLATILE = { target: 'volatile', horizon: 5 };
const run = (settings, prices = market) => runExperiment(prices, { ...QUICK, ...settings }, { backend: 'wasm' });
const bentFrom = (from) =>
  editMarket(market, (close, date, symbol) =>
    date < from ? close : close * (1 + ((date.at(-1) * symbol.charCodeAt(0)) % 7) / 50),
  );

test('CRAFT learns nothing from the test days, by its labels or by its next tokens', async () => {
  const [own, bent] = [await run(VOLATILE), await run(VOLATILE, bentFrom(QUICK.testFrom))];
  expect([bent.fits, bent.validation, bent.training.validationLosses]).toEqual([
    own.fits,
    own.validation,
    own.training.validationLosses,
  ]);
  expect(predictionsOf(bent)).not.toEqual(predictionsOf(own));
  const fromValidation = await run(VOLATILE, bentFrom('2024-01-01'));
  expect(fromValidation.training.losses).toEqual(own.training.losses);
});

test('a walk forward predicts every test day, and passes the audit', async () => {
  const settings = { ...QUICK, model: 'logistic', target: 'beats-market', horizon: 10, refitMonths: 1 };
  const { test: forecast } = await run(settings);
  expect([...new Set([...predictionRows(forecast)].map(([date]) => date))]).toEqual(forecast.dates);
  expect(callsOf(forecast).at(-1).day).toBe(forecast.dates.length - 10);
  const audit = await runAudit(market, settings, { backend: 'wasm', date: '2024-02-29' });
  expect(audit).toMatchObject({ passed: true, target: 'beats-market', horizon: 10, ...headlineScores(forecast) });
});

describe('a run for volatile', async () => {
  const settings = { ...VOLATILE, model: 'logistic', testTo: '2024-03-15' };
  const made = await run(settings);
  const metrics = measure(made.test, PAPER_TRADING);

  test('scores the outcomes that run past the test period, as its predictions file does', () => {
    expect(callsOf(made.test).at(-1).day).toBe(made.test.dates.length - 1);
    const rows = [...predictionRows(made.test)].map(([date, symbol, probability]) => ({ date, symbol, probability }));
    expect(forecastFromRows(market, rows, 23, 'target', VOLATILE).forecast).toEqual(made.test);
  });

  test('has no backtest, and says so', () => {
    const none = { asr: null, rmdd: null, totalReturn: null };
    expect(metrics).toMatchObject({ ...none, market: none, baselineAcc: metrics.alwaysUpAcc });
    expect(textRows(scoresTable('Run', metrics)).map((row) => [row[0], row[3]])).toEqual([
      ['Run', 'no backtest'],
      ['Always volatile', 'no backtest'],
    ]);
    expect([describeBacktest(PAPER_TRADING, metrics), gateNote(PAPER_TRADING, metrics)]).toEqual([
      expect.stringContaining('no backtest'),
      undefined,
    ]);
  });

  test('has its own key and its own scenario, beside the commoner label', async () => {
    const runs = [made, await run({ ...settings, target: 'up' }), await run({ ...settings, horizon: 1 })];
    expect(new Set(await Promise.all(runs.map(keyOfRun))).size).toBe(3);
    const upload = { hash: 'a', label: 'Mine', data: made.data, forecast: made.test };
    const scenarios = compareRuns(runs, [upload]);
    expect(scenarios.map(({ rows }) => rows.length)).toEqual([3, 3, 2]);
    const [volatile, , overOneDay] = scenarios;
    expect(overOneDay.rows[1].name).toBe('Always calm');
    expect(volatile.label).toMatch(/volatile over 5 days$/);
    expect(volatile.rows[2]).toMatchObject({
      name: 'Always volatile',
      figures: { acc: { mean: expect.closeTo(metrics.baselineAcc, 12) } },
    });
    for (const row of textRows(standingsTable(detailScenario(volatile).rows))) expect(row[3]).toBe('no backtest');
    const [pair] = testPairs(pairsOf([volatile], volatile.rows[0].key, 'always-volatile'));
    expect(pairSentence(summarisePair(pair))).toContain('a verdict needs 120');
  });

  test('gives the next days what it would have said of them', async () => {
    const next = await predictNextDay(cutMarket(market, { to: '2024-03-14' }), made, 'wasm');
    expect(next).toMatchObject(VOLATILE);
    const said = predictionsOf(made);
    for (const { symbol, probability } of next.stocks) expect(probability).toBeCloseTo(said[`2024-03-15 ${symbol}`], 6);
  });
});

describe('rules', () => {
  test.each([
    ['momentum', 'volatile'],
    ['reversal', 'volatile'],
    ['arma', 'volatile'],
    ['arima-garch', 'volatile'],
    ['always-up', 'beats-market'],
  ])('%s has no answer for %s', (model, target) =>
    expect(() => parseSettings({ model, target })).toThrow(/has no answer for the target/),
  );

  test('momentum says that the better half goes on beating the market', async () => {
    const { test: forecast } = await run({ model: 'momentum', target: 'beats-market' });
    const day = market.dates.indexOf(forecast.dates[0]) - 1;
    const changes = market.symbols.map(
      (_, stock) => market.closes[day * 7 + stock] / market.closes[(day - 20) * 7 + stock],
    );
    const median = changes.toSorted((a, b) => a - b)[3];
    expect([...forecast.probabilities.subarray(0, 7)]).toEqual(changes.map((change) => Number(change > median)));
  });

  test("ARMA's forecast fades to its mean over the horizon", () => {
    // With μ = 1 and φ = 0.5, a forecast of 5 is followed by 3 and 2.
    expect(overHorizon(Float64Array.of(5), [1, 0.5], 3)[0]).toBeCloseTo(10 / 3, 12);
  });
});

test('a validation period that is shorter than the horizon is refused, with one that would fit', async () => {
  await expect(run({ model: 'momentum', horizon: 30 })).rejects.toThrow(/too few for an outcome over 30\. Testing on/);
});
