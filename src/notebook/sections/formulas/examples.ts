import type { Cell } from '../../../formulas/cells.ts';

const RETURN = '$close / Ref($close, 1) - 1';

/** Each is written so that, if its idea is right, a higher value means a better return. */
export const EXAMPLES: (Cell & { title: string; about: string })[] = [
  {
    title: 'Below its average',
    name: 'pullback',
    text: 'Mean($close, 5) / $close - 1',
    about: "How far the close lies below the week's average. It pays if prices return to their average.",
  },
  {
    title: 'Momentum',
    name: 'momentum',
    text: 'Ref($close, 21) / Ref($close, 252) - 1',
    about: "The past year's return, without the last month, which tends to reverse.",
  },
  {
    title: 'Low volatility',
    name: 'calm',
    text: `-Std(${RETURN}, 60)`,
    about: 'The standard deviation of daily returns, with a minus sign so that calm stocks rank highest.',
  },
  {
    title: 'Near the yearly high',
    name: 'nearHigh',
    text: '$close / Max($close, 252)',
    about: '1 at a new high, and lower the further the stock has fallen from it.',
  },
  {
    title: 'Moving averages crossing',
    name: 'macd',
    text: 'EMA($close, 12) / EMA($close, 26) - 1',
    about: 'A fast average over a slow one. A ratio, unlike a difference, can be compared between stocks.',
  },
  {
    title: 'Oversold, by relative strength',
    name: 'oversold',
    text: '1 - Sum(Greater(Delta($close, 1), 0), 14) / Sum(Abs(Delta($close, 1)), 14)',
    about:
      "The share of 14 days' movement that was down. Greater takes the larger of two values, and so keeps the rises.",
  },
  {
    title: 'Bollinger band',
    name: 'band',
    text: '(Mean($close, 20) - $close) / Std($close, 20)',
    about: "The standard deviations by which the close lies below the month's average.",
  },
  {
    title: 'A steady trend',
    name: 'trend',
    text: 'Slope($close, 60) / $close * Rsquare($close, 60)',
    about: 'The slope of a line through 60 closes, weighted by how well the line fits.',
  },
  {
    title: 'Low beta',
    name: 'lowBeta',
    text: `-Cov(${RETURN}, CSMean(${RETURN}), 120) / Var(CSMean(${RETURN}), 120)`,
    about: "CSMean averages over the day's stocks, which gives the market's return to regress on.",
  },
  {
    title: 'Behind its neighbours',
    name: 'laggard',
    text: 'NeighbourMean($close / Ref($close, 5), 5) - $close / Ref($close, 5)',
    about: "The week's return of its five nearest neighbours, less its own. It pays if a stock catches up with them.",
  },
  {
    title: 'Two ideas together',
    name: 'blend',
    text: 'CSRank($close / Ref($close, 120)) - CSRank($close / Ref($close, 5))',
    about: "Half a year's winners that had a bad week. Ranks put two ideas on one scale.",
  },
  {
    title: 'Price against volume',
    name: 'divergence',
    text: '-Corr($close, Log($volume + 1), 20)',
    about: 'High when volume fades as the price rises. It needs prices with volumes.',
  },
];
