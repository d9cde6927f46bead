// From the prices as they were read to those that models, scores and backtests use.
import { range } from '../../common/arrays.ts';
import { count, someOf } from '../../common/words.ts';
import type { Market } from '../market.ts';
import { badPrices, HUGE, suspectStocks, withoutHugeMoves } from './bad-prices.ts';
import { strayDays } from './calendar.ts';
import { longRepeats, zeroVolumeRepeats } from './padding.ts';

interface Change {
  market: Market;
  /** The first date that it touches. */
  from: string;
  notes: string[];
}

/** Each returns a changed copy, or nothing if it finds nothing. */
const STEPS: ((market: Market) => Change | undefined)[] = [
  (market) => dropPadding(market, zeroVolumeRepeats(market), 'with a volume of 0'),
  dropStrayDates,
  (market) => dropPadding(market, longRepeats(market), 'day after day'),
  handleBadPrices,
  noteMembership,
];

const known = new WeakMap<Market, Market>();

/** A market that needs no cleaning, or has had it, is returned as it is. */
export function cleanMarket(asRead: Market): Market {
  if (asRead.cleaned) return asRead;
  if (!known.has(asRead)) {
    const changes: Change[] = [];
    for (const step of STEPS) {
      const change = step(changes.at(-1)?.market ?? asRead);
      if (change) changes.push(change);
    }
    const [from] = changes.map((change) => change.from).sort();
    const cleaned = { asRead, from, notes: changes.flatMap((change) => change.notes) };
    known.set(asRead, changes.length ? { ...changes.at(-1)!.market, cleaned } : asRead);
  }
  return known.get(asRead)!;
}

export function marketAsRead(market: Market): Market {
  return market.cleaned?.asRead ?? market;
}

const dateOf = ({ dates, symbols }: Market, cell: number) => dates[Math.floor(cell / symbols.length)];
const symbolOf = ({ symbols }: Market, cell: number) => symbols[cell % symbols.length];

function mapBars({ bars }: Market, map: (values: Float64Array, field: string) => Float64Array): Market['bars'] {
  return bars && Object.fromEntries(Object.entries(bars).map(([field, values]) => [field, map(values, field)]));
}

function dropPadding(market: Market, cells: number[], how: string): Change | undefined {
  if (!cells.length) return;
  const without = (values: Float64Array) => {
    const copy = values.slice();
    for (const cell of cells) copy[cell] = NaN;
    return copy;
  };
  const symbols = [...new Set(cells.map((cell) => symbolOf(market, cell)))];
  return {
    market: { ...market, closes: without(market.closes), bars: mapBars(market, without) },
    from: dateOf(market, cells[0]),
    notes: [
      `Left out as padding: ${count(cells.length, 'close')} that repeated the last one ${how} (${someOf(symbols)}).`,
    ],
  };
}

function dropStrayDates(market: Market): Change | undefined {
  const stray = new Set(strayDays(market));
  if (!stray.size) return;
  const { dates, closes, volumes, members, index } = market;
  const kept = range(0, dates.length).filter((day) => !stray.has(day));
  const sessions = <Grid extends Float64Array | Float32Array | Uint8Array>(grid: Grid) => {
    const width = grid.length / dates.length;
    const rows = grid.slice(0, kept.length * width);
    kept.forEach((day, row) => rows.set(grid.subarray(day * width, (day + 1) * width), row * width));
    return rows as Grid;
  };
  const dropped = [...stray].map((day) => dates[day]);
  return {
    market: {
      ...market,
      dates: kept.map((day) => dates[day]),
      closes: sessions(closes),
      bars: mapBars(market, sessions),
      volumes: volumes && sessions(volumes),
      members: members && sessions(members),
      index: index && { ...index, closes: sessions(index.closes), traded: index.traded && sessions(index.traded) },
    },
    from: dropped[0],
    notes: [
      `Left out of the calendar: ${count(dropped.length, 'date')} on which few stocks traded (${someOf(dropped, 3)}).`,
    ],
  };
}

function handleBadPrices(market: Market): Change | undefined {
  const { symbols, closes: given, index } = market;
  const stocks = checkGrid(given, symbols.length);
  const ofIndex = index && checkGrid(index.closes, 1);
  const dates = [
    ...[...stocks.bad, ...stocks.huge].map((cell) => dateOf(market, cell)),
    ...(ofIndex?.huge ?? []).map((day) => market.dates[day]),
  ];
  if (!dates.length) return;

  const { closes, outcomes, bad, huge } = stocks;
  const hidden = new Set(huge);
  const inStep = (values: Float64Array, field: string) =>
    field === 'volume'
      ? values
      : values.map((value, cell) => (hidden.has(cell) ? NaN : value * (closes[cell] / given[cell])));
  const priceIn = (cell: number) => `${symbolOf(market, cell)} at ${given[cell]} on ${dateOf(market, cell)}`;
  const moves = [
    ...huge.filter((cell) => outcomes[cell] > 0).map(priceIn),
    ...(ofIndex?.huge ?? []).map((day) => `the index at ${index!.closes[day]} on ${market.dates[day]}`),
  ];
  return {
    market: {
      ...market,
      closes,
      outcomes,
      bars: mapBars(market, inStep),
      index: index && { ...index, closes: ofIndex!.closes },
    },
    from: dates.sort()[0],
    notes: [
      bad.length > 0 && `Left out as errors, being far from the prices around them: ${someOf(bad.map(priceIn))}.`,
      moves.length > 0 &&
        `A move by a factor of over ${HUGE} is scored and traded, but held back from the models: ${someOf(moves)}.`,
    ].filter((note) => note !== false),
  };
}

/** The closes that a model sees and those that are scored, with the cells in which each differs from the one given. */
function checkGrid(given: Float64Array, stocks: number) {
  const suspects = suspectStocks(given, stocks);
  const [closes, outcomes] = suspects.length ? [given.slice(), given.slice()] : [given, given];
  const [bad, huge]: number[][] = [[], []];
  for (const stock of suspects) {
    const cells = range(0, given.length / stocks)
      .map((day) => day * stocks + stock)
      .filter((cell) => given[cell] > 0);
    const prices = cells.map((cell) => given[cell]);
    for (const place of badPrices(prices)) bad.push(cells[place]);
    withoutHugeMoves(prices).forEach((price, place, seen) => {
      closes[cells[place]] = price;
      if (price === seen[place - 1] && prices[place] !== prices[place - 1] && price !== prices[place])
        huge.push(cells[place]);
    });
  }
  for (const cell of bad) outcomes[cell] = NaN;
  return { closes, outcomes, bad, huge };
}

/** Membership changes no price, but it does change which stocks are active. */
function noteMembership(market: Market): Change | undefined {
  const first = market.members?.findIndex((member, cell) => !member && market.closes[cell] > 0) ?? -1;
  if (first < 0) return;
  return {
    market,
    from: dateOf(market, first),
    notes: ['A stock is active only while it is a member of the universe.'],
  };
}
