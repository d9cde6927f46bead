// Checks on what comes before the test period's results: the choice of k, the tokens and the neighbours.
import { mean, sum } from '../../common/arrays.ts';
import { percent } from '../../common/format.ts';
import { LEVEL } from '../../evaluation/significance.ts';
import { TOP } from '../neighbours/names.ts';
import { REGIMES, type Regime } from '../../market/split.ts';
import { all, clearly, estimateOf, notRun, showSpread, whether, type Check } from './checks.ts';
import type { ClaimContext } from './context.ts';
import { MARKET_KEYS, PAPER_K, PAPER_MARKETS, type MarketKey } from './paper.ts';
import { show } from '../../evaluation/labels.ts';
import { spreadOf } from '../compare/rows.ts';
import { SWEEPS } from '../sweep.ts';
import { summariseSweep, type Trial } from '../sweep-summary.ts';

export const NEIGHBOUR_DATES = ['2021-12-31', '2024-12-31'];

/** "A few" tokens are this share of the codebook. */
const FEW = 0.05;

/** The paper's k has the best validation accuracy. A seed counts for a k once it has run on all four markets. */
export function bestK(context: ClaimContext, period: Regime): Check {
  const { label } = REGIMES[period];
  const trials: Trial[] = [];
  const points = SWEEPS.k.values.flatMap((k) => {
    const runs = MARKET_KEYS.flatMap((market) => context.runsOf({ market, period }, 'craft', { k }));
    trials.push(...runs.map((run) => ({ market: run.data.hash, value: k, run })));
    const bySeed = context.seeds
      .map((seed) => runs.filter((run) => run.settings.seed === seed).map((run) => run.validation.acc))
      .filter((scores) => scores.length === MARKET_KEYS.length);
    const estimate = estimateOf(spreadOf(bySeed.map(mean)));
    return estimate ? { ...estimate, k } : [];
  });
  const paper = points.find(({ k }) => k === PAPER_K[period]);
  if (!paper || points.length < 2) return notRun(label);
  const verdicts = points
    .filter((point) => point !== paper)
    .map((point) => clearly(paper.mean - point.mean, paper.error, point.error));
  if (points.length < SWEEPS.k.values.length) verdicts.push('inconclusive');
  const [best] = points.toSorted((a, b) => b.mean - a.mean);
  const ours = `k = ${best.k}, with ACC ${show('acc', best.mean)} (k = ${paper.k}: ${show('acc', paper.mean)})`;
  const whole = trials.filter(({ value }) => points.some(({ k }) => k === value));
  const detectable = { acc: summariseSweep(whole, 'acc').luck?.detectable };
  return { label, verdict: all(verdicts), ours, spread: showSpread('acc', paper), detectable };
}

/** The most used twentieth of CSI300's tokens stands for over half of its training segments. */
export function fewTokensDominate(context: ClaimContext): Check {
  const label = PAPER_MARKETS.CHN;
  const share = (market: MarketKey) => {
    const counts = Array.from(context.facts(market)?.tokenUse ?? []).sort((a, b) => b - a);
    return sum(counts.slice(0, Math.ceil(FEW * counts.length))) / sum(counts);
  };
  const ours = share('CHN');
  if (Number.isNaN(ours)) {
    context.missingFacts.push({ market: 'CHN', fact: 'tokenUse' });
    return notRun(label);
  }
  const others = MARKET_KEYS.filter((market) => market !== 'CHN' && share(market) > 0);
  return {
    label,
    verdict: whether(ours > 0.5),
    ours: `the most used ${percent(FEW, 0)} of the tokens cover ${percent(ours)}`,
    spread: others.map((market) => `${PAPER_MARKETS[market]} ${percent(share(market))}`).join(', '),
  };
}

/** The named stocks are among a stock's five nearest on a date, and not by the luck of the window's days. */
export function hasNeighbours(context: ClaimContext, symbol: string, date: string, named: string[]): Check {
  const label = `${symbol} on ${date}`;
  context.differences.add(`The dates are our assumption: ${NEIGHBOUR_DATES.join(' and ')}.`);
  const { symbols, neighbours = [] } = context.facts('USA') ?? {};
  const absent = [symbol, ...named].filter((each) => symbols?.includes(each) === false);
  if (absent.length)
    return { label, verdict: 'inconclusive', ours: `the market lacks ${absent.join(', ')}`, spread: '' };

  const isNear = (other: string) => other <= date && Date.parse(date) - Date.parse(other) < 7 * 86_400_000;
  const ranked = neighbours.find((each) => each.symbol === symbol && isNear(each.date))?.neighbours;
  if (!ranked) {
    context.missingFacts.push({ market: 'USA', fact: 'neighbours', symbol, date });
    return notRun(label);
  }
  const found = ranked.slice(0, TOP).map((neighbour) => neighbour.symbol);
  const shares = named.map((name) => ranked.find((neighbour) => neighbour.symbol === name)?.share ?? 0);
  const verdicts = named.map((name, index) => {
    const listed = found.includes(name);
    return (listed ? shares[index] > 0.5 : shares[index] < LEVEL) ? whether(listed) : 'inconclusive';
  });
  const spread = named.map((name, index) => `${name} ${percent(shares[index], 0)}`).join(', ');
  return { label, verdict: all(verdicts), ours: found.join(', '), spread: `share of resamples: ${spread}` };
}
