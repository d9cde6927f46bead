import { describe, expect, test } from 'vitest';
import { pairsOf, testPairs } from '../../src/analysis/compare/pairs.ts';
import { detailScenario, summarisePair } from '../../src/analysis/compare/summary.ts';
import { compareRuns } from '../../src/analysis/compare/table.ts';
import { Random } from '../../src/common/random.ts';
import { PAPER_TRADING } from '../../src/evaluation/backtest.ts';
import { measure } from '../../src/evaluation/metrics.ts';
import { scoreProbabilities } from '../../src/evaluation/scores.ts';
import { forecastFromFile } from '../../src/experiment/score.ts';
import { readPredictions } from '../../src/market/read/index.ts';
import { DEFAULT_SIMULATION, simulateMarket } from '../../src/market/simulate.ts';
import { standingsTable } from '../../src/reporting/comparison-tables.ts';
import { pairSentence } from '../../src/reporting/pair-sentence.ts';
import { verdictOf } from '../../src/reporting/verdict.ts';

const market = simulateMarket(DEFAULT_SIMULATION);
const listed = market.symbols.filter((_, stock) => market.closes[99 * market.symbols.length + stock] > 0);
const random = new Random(1);
const draws = market.dates.slice(100, 160).flatMap((_, day) => {
  const order = random.shuffled(listed);
  return order.map((symbol, place) => ({ day: 100 + day, symbol, p: (place + 1) / (order.length + 1) }));
});
const logit = (p) => 7 * Math.log(p / (1 - p)) - 3;
const table = (header, value, shift = 0) =>
  [header, ...draws.map(({ day, symbol, p }) => [market.dates[day + shift], symbol, value(p)])].join('\n');
const read = async (text, dated) =>
  forecastFromFile(market, await readPredictions(new File([text], 'p.csv')), 20, dated);

const { forecast: probabilities } = await read(table('date,symbol,probability', (p) => p));
const { forecast: scores } = await read(table('date,symbol,score', logit));

test('scores have the rank-based figures of probabilities in the same order, and no others', () => {
  const byRank = measure(probabilities, { ...PAPER_TRADING, rule: 'rank' });
  expect(byRank.daysTraded).toBe(60);
  expect(measure(scores, PAPER_TRADING)).toEqual({ ...byRank, acc: null, mcc: null });
  expect(scoreProbabilities(scores)).toEqual({ ...scoreProbabilities(probabilities), brier: null });
  expect(verdictOf(scores)).toMatch(/accuracy, MCC and the Brier score do not apply.*AUC is 0\.\d{3}/);
});

describe('a file of scores', () => {
  test.each([
    ['datetime,instrument,score', -1],
    ['datetime,instrument,0', -1],
    ['date,symbol,value', -1],
    ['date,ticker,momentum', 0],
  ])('headed %s is dated as its writer dates it', async (header, shift) => {
    const { forecast, notes } = await read(table(header, logit, shift));
    expect(forecast).toEqual(scores);
    expect(notes.some((note) => /day on which it was made/.test(note))).toBe(shift < 0);
  });

  test('is dated as the user says', async () => {
    expect((await read(table('datetime,instrument,score', logit), 'target')).forecast).toEqual(scores);
  });

  test('may have blanks, which are counted, but no other text', async () => {
    const text = `${table('date,symbol,score', logit)}\n${market.dates[99]},${market.symbols[0]},`;
    expect(await read(text)).toMatchObject({ forecast: scores, notes: ['Passed over 1 row without a score.'] });
    await expect(read(`${text}high`)).rejects.toThrow(/line \d+: "high" is not a number/);
  });

  test.each(['date,symbol,close', 'date,symbol,a,b'])('is not found in %s', async (header) => {
    await expect(read(table(header, (p) => [p, p]))).rejects.toThrow(/probability \(or score\)/);
  });
});

test('a comparison says what does not apply to scores, and tests their Sharpe ratio', () => {
  const data = { name: 'x', simulated: true, hash: 'h' };
  const uploads = Object.entries({ scores, probabilities }).map(([label, forecast]) => ({
    hash: label,
    label,
    data,
    forecast,
  }));
  const scenarios = compareRuns([], uploads);
  const [ofScores, , alwaysUp] = standingsTable(detailScenario(scenarios[0]).rows).rows;
  expect(ofScores.slice(0, 3)).toEqual(['scores', 'n/a', 'n/a']);
  expect(ofScores.at(-1)).toMatch(/do not apply.*AUC.*rank IC[^S]*$/);
  expect(alwaysUp[1]).toMatch(/^0\.\d{3}/);
  const [pair] = testPairs(pairsOf(scenarios, 'upload scores', 'upload probabilities')).map(summarisePair);
  expect(pair).toMatchObject({ stockDays: draws.length, days: 60, accuracies: null, tests: { bootstrapSkill: null } });
  expect(pair.tests.jobsonKorkie.p).toBeGreaterThan(0);
  expect(pairSentence(pair)).toMatch(/^Tests of accuracy do not apply to scores/);
});
