import fc from 'fast-check';
import { expect, test } from 'vitest';
import { atLeast } from '../../src/analysis/claims/checks.ts';
import { judgeClaims } from '../../src/analysis/claims/judge.ts';
import { runOf } from './invented-runs.js';

const seeds = [0, 1, 2];
const judge = (inputs) =>
  Object.fromEntries(judgeClaims({ runs: [], seeds, ...inputs }).map((each) => [each.id, each]));
const empty = judge();

/** The runs that a claim asks for, each with the accuracy that `chanceOf` gives its settings. */
function runsFor(id, chanceOf, extra = () => ({})) {
  return empty[id].missing.map(({ market, settings }) =>
    runOf(settings, chanceOf(settings), { name: market, ...extra(settings) }),
  );
}

test('with nothing at hand, all 17 claims are not run and say what they lack', () => {
  const judgements = Object.values(empty);
  expect(judgements.map(({ verdict }) => verdict)).toEqual(new Array(17).fill('not run'));
  expect(judgements.filter(({ missing, missingFacts }) => !missing.length && !missingFacts.length)).toEqual([]);
  expect(empty['best-acc'].missing).toHaveLength(14 * (14 * seeds.length + 4));
  expect(empty['ai-rally'].missing[0]).toMatchObject({ market: 'USA', settings: { model: 'craft', k: 150 } });
});

test('a CRAFT that is far ahead everywhere upholds the rankings, and fails the range', () => {
  const runs = runsFor('best-acc', ({ model }) => (model === 'craft' ? 0.97 : 0.4));
  const judged = judge({ runs });
  for (const id of ['best-acc', 'best-mcc', 'largest-gain', 'ai-rally', 'recent-returns', 'significance']) {
    expect([id, judged[id].verdict, judged[id].missing]).toEqual([id, 'holds', []]);
  }
  expect(judged['acc-range'].verdict).toBe('does not hold');
  expect(judged['csi300-covid'].verdict).toBe('does not hold');
  expect(judged.cost.verdict).toBe('inconclusive');
  expect(judged['best-acc'].differences.join('\n')).toMatch(
    /judged from runs.*fast recipe.*3 seeds.*light size.*assumption.*2008/s,
  );
});

test('a lead needs the whole field and enough seeds, but one clear loss settles the matter', () => {
  const verdict = (runs) => judge({ runs })['ai-rally'].verdict;
  const ahead = runsFor('ai-rally', ({ model }) => (model === 'craft' ? 0.97 : 0.4));
  expect(verdict(ahead.filter(({ settings }) => settings.model !== 'arma'))).toBe('inconclusive');
  expect(verdict(ahead.filter(({ settings }) => settings.seed < 2))).toBe('inconclusive');
  const craft = ahead.filter(({ settings, data }) => settings.model === 'craft' && data.name === 'USA');
  expect(verdict([...craft, runOf({ model: 'arma' }, 1)])).toBe('does not hold');
});

test('never trading is not the lowest drawdown', () => {
  const timid = ({ model }) => ({ confidence: model === 'craft' ? 0.55 : 0.8 });
  const { checks } = judge({ runs: runsFor('covid-drawdown', () => 0.5, timid) })['covid-drawdown'];
  expect(checks[0]).toMatchObject({ verdict: 'inconclusive', ours: 'CRAFT never passed the gate' });
});

test('simulated prices, other names, other prices and other settings do not count', () => {
  const chance = ({ model }) => ({ craft: 0.9, 'craft-cc': 0.3 })[model] ?? 0.6;
  const verdict = (extra, inputs) =>
    judge({ runs: runsFor('ablations', chance, () => extra), ...inputs }).ablations.verdict;
  expect(verdict({})).toBe('holds');
  expect(verdict({ simulated: true })).toBe('not run');
  expect(verdict({ name: 'USA-small' })).toBe('not run');
  expect(verdict({}, { plan: { recipe: 'paper' } })).toBe('not run');
  expect(verdict({}, { markets: { USA: { source: 'zenodo', prices: { hash: 'other' } } } })).toBe('inconclusive');
});

test.each([
  [({ testTo }) => (testTo === '2024-06-30' ? 150 : 200), 'holds'],
  [() => 25, 'does not hold'],
])('the best k is read from validation accuracy: case %#', (bestOf, verdict) => {
  const scored = (settings) => ({
    validation: { acc: (settings.k === bestOf(settings) ? 0.55 : 0.5) + settings.seed / 1e3 },
  });
  expect(judge({ runs: runsFor('best-k', () => 0.5, scored) })['best-k'].verdict).toBe(verdict);
});

test('neighbours and token use are judged from facts about real prices', () => {
  const around = (symbol, shares) =>
    ['2021-12-31', '2024-12-31'].map((date) => ({
      symbol,
      date,
      neighbours: Object.entries(shares).map(([symbol, share]) => ({ symbol, share })),
    }));
  const neighbours = [
    ...around('BAC', { WFC: 0.9, C: 0.3, JPM: 0.6 }),
    ...around('TSLA', { AAPL: 1, AVGO: 1, NVDA: 1 }),
  ];
  const verdicts = (facts) => {
    const judged = judge({ markets: { USA: facts, CHN: facts } });
    return ['bac-neighbours', 'tsla-neighbours', 'token-use'].map((id) => judged[id].verdict);
  };
  const facts = { source: 'zenodo', neighbours, tokenUse: [1, 1, 9, 1] };
  expect(verdicts(facts)).toEqual(['holds', 'does not hold', 'holds']);
  const others = { A: 1, B: 1, C: 1, D: 0.5 };
  const byLuck = [
    ...around('BAC', { WFC: 0.9, JPM: 0.4 }),
    ...around('TSLA', { ...others, AAPL: 0.6, AVGO: 0.1, NVDA: 0.1, MSFT: 0.1 }),
  ];
  expect(verdicts({ ...facts, neighbours: byLuck })).toEqual(['inconclusive', 'inconclusive', 'holds']);
  expect(verdicts({ ...facts, source: 'simulated' })).toEqual(['not run', 'not run', 'not run']);
  expect(verdicts({ ...facts, symbols: ['BAC'], tokenUse: [1, 1, 1] })).toEqual([
    'inconclusive',
    'inconclusive',
    'does not hold',
  ]);
});

test('deciding an open check never reverses a verdict', () => {
  const verdict = fc.constantFrom('holds', 'does not hold', 'inconclusive', 'not run');
  const isDecided = (each) => each === 'holds' || each === 'does not hold';
  const property = fc.property(
    fc.array(verdict, { minLength: 4 }),
    fc.integer({ min: 1, max: 4 }),
    verdict,
    (list, needed, next) => {
      const before = atLeast(needed, list);
      fc.pre(isDecided(before));
      expect(
        atLeast(
          needed,
          list.map((each) => (isDecided(each) ? each : next)),
        ),
      ).toBe(before);
    },
  );
  fc.assert(property, { seed: 1 });
});

test("a sweep's runs serve the choice of k, and no claim that shows a test score", () => {
  const sweeps = empty['best-k'].missing.map(({ market, settings }) => runOf(settings, 0.5, { name: market }));
  const judged = judge({ sweeps });
  expect([judged['best-k'].missing, judged['best-k'].verdict]).toEqual([[], 'inconclusive']);
  expect(judged['acc-range']).toEqual(empty['acc-range']);
});

test('of two datasets with one name, a claim is judged on the one that is given, in any order of the runs', () => {
  const on = (hash, chance) =>
    runsFor(
      'cikm24',
      () => chance,
      () => ({ hash }),
    );
  const [first, second] = [on('first', 1), on('second', 0)];
  const judged = (hash, runs) =>
    judge({ runs, markets: { USA: { source: 'stand-in', presetPrices: { hash } } } }).cikm24;
  expect(judged('second', first)).toMatchObject({ verdict: 'not run', missing: { length: 6 } });
  expect(judged('first', first)).toMatchObject({
    missing: [],
    differences: expect.arrayContaining([expect.stringMatching(/^USA is a stand-in/)]),
  });
  for (const runs of [
    [...first, ...second],
    [...second, ...first],
  ]) {
    expect(['first', 'second'].map((hash) => judged(hash, runs).checks[0].ours)).toEqual(['1.000', '0.000']);
    expect(judge({ runs }).cikm24.differences).toContain(
      'USA is judged from runs on the prices with hash first, which are not here.',
    );
  }
});

test("MASTER's runs count only on the market's own volumes", () => {
  const runs = runsFor(
    'csi300-covid',
    () => 0.5,
    ({ model }) => (model === 'master' ? { barsHash: 'ours' } : {}),
  );
  const lacking = (barsHash) =>
    judge({ runs, markets: { CHN: { source: 'zenodo', prices: { hash: 'CHN', barsHash } } } })['csi300-covid'].missing;
  expect([lacking('ours'), lacking('theirs').map(({ settings }) => settings.model)]).toEqual([
    [],
    Array(3).fill('master'),
  ]);
});

test('an earlier method gives a labelled verdict until the first new run, and is never pooled with it', () => {
  const earlier = empty['sp500-recent'].missing.map(({ settings }) =>
    runOf({ ...settings, validationMonths: 6 }, 1, { method: 1 }),
  );
  const before = judge({ runs: earlier })['sp500-recent'];
  expect(before.summary[0]).toMatchObject({
    label: expect.stringMatching(/earlier method/),
    spread: expect.stringMatching(/3 seeds/),
  });
  expect([before.missing.length, before.differences.join()]).toEqual([3, expect.stringMatching(/on 6 months/)]);
  const after = judge({ runs: [...earlier, runsFor('sp500-recent', () => 0)[0]] })['sp500-recent'];
  expect([after.summary[0].spread, after.differences.join()]).toEqual([
    'one seed',
    expect.stringMatching(/not counted/),
  ]);
});

test("the pair to test for luck is of the claim's own runs", () => {
  const runs = [
    runOf({ k: 200 }, 0.9),
    runOf({ k: 150 }, 0.5),
    runOf({ model: 'arma' }, 0.5),
    runOf({ model: 'lstm', size: 'upstream' }, 1),
  ];
  expect(judge({ runs })['ai-rally'].pair).toMatchObject({
    scenario: 'USA 2024-01-01 2024-06-30 3',
    a: 'craft|fast recipe, k = 150',
    b: 'arma|',
  });
});
