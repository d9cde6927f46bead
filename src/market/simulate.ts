// An invented market in which the truth is known: who belongs to which sector, and how much can be predicted.
import { range } from '../common/arrays.ts';
import { Random } from '../common/random.ts';
import type { Market } from './market.ts';

export interface Simulation {
  seed: number;
  /**
   * The planted reversal: a stock tends to undo its last week, by at most this many daily standard deviations.
   * 0 gives a random walk.
   */
  signal: number;
}

export const DEFAULT_SIMULATION: Simulation = { seed: 0, signal: 0.5 };

/** MOVR trades with Motors until `movesOn`, and with Chips from then on. STAY is a bank throughout. */
export const FEATURED = { mover: 'MOVR', stayer: 'STAY', movesOn: '2023-01-02' };

const SECTORS = { Banks: 'BNK', Chips: 'CHP', Drugs: 'DRG', Fuel: 'FUL', Motors: 'MTR', Shops: 'SHP' };
const STOCKS_PER_SECTOR = 6;
const SIGNAL_DAYS = 5;
const CRASH = { from: '2020-02-20', to: '2020-03-23', dailyFall: 0.017, volatility: 3 };

/** Dates on which a stock has no price: two late listings and two halts. */
const CLOSED: Record<string, [from: string, to: string]> = {
  CHP6: ['2016-01-01', '2018-06-14'],
  DRG6: ['2016-01-01', '2021-03-09'],
  FUL6: ['2019-05-06', '2019-05-24'],
  SHP6: ['2024-03-11', '2024-03-15'],
};

export function simulateMarket({ seed, signal }: Simulation = DEFAULT_SIMULATION): Market {
  const random = new Random(seed);
  const dates = weekdays('2016-01-04', '2025-12-31');
  const stocks = listStocks(random);
  const closes = new Float64Array(dates.length * stocks.length);
  const mood = new Volatility(random);

  dates.forEach((date, day) => {
    const crashing = CRASH.from <= date && date <= CRASH.to;
    const level = crashing ? mood.hold(CRASH.volatility) : mood.next();
    const marketShock = random.normal();
    const sectorShocks = new Map(Object.keys(SECTORS).map((sector) => [sector, random.normal()]));

    stocks.forEach((stock, column) => {
      const { symbol, own, recent } = stock;
      const sector = symbol === FEATURED.mover && date < FEATURED.movesOn ? 'Motors' : stock.sector;
      const common = 0.6 * marketShock + 0.8 * sectorShocks.get(sector)!;
      const shock = Math.sqrt(1 - own ** 2) * common + own * random.normal();
      const week = recent.reduce((total, move) => total + move, 0) / Math.sqrt(SIGNAL_DAYS);
      const move = shock - signal * Math.tanh(week);
      recent[day % SIGNAL_DAYS] = move;
      stock.price *= Math.exp(stock.deviation * level * move + (crashing ? -CRASH.dailyFall : 0.0003));

      const closed = CLOSED[symbol] && CLOSED[symbol][0] <= date && date <= CLOSED[symbol][1];
      closes[day * stocks.length + column] = closed ? NaN : Number(stock.price.toPrecision(7));
    });
  });
  const name = signal ? `Simulated market (signal ${signal})` : 'Simulated random walk';
  const [symbols, sectors] = [stocks.map((stock) => stock.symbol), stocks.map((stock) => stock.sector)];
  return { name, simulated: true, dates, symbols, closes, sectors };
}

function listStocks(random: Random) {
  const renamed: Record<string, string> = { CHP1: FEATURED.mover, BNK1: FEATURED.stayer };
  return Object.entries(SECTORS)
    .flatMap(([sector, prefix]) =>
      range(1, STOCKS_PER_SECTOR + 1).map((number) => ({
        symbol: renamed[prefix + number] ?? prefix + number,
        sector,
        price: 20 + 100 * random.uniform(),
        deviation: 0.009 + 0.008 * random.uniform(),
        /** The loading on the stock's own news. */
        own: 0.25 + 0.06 * number,
        recent: new Array<number>(SIGNAL_DAYS).fill(0),
      })),
    )
    .sort((a, b) => (a.symbol < b.symbol ? -1 : 1));
}

/** A level whose logarithm drifts back to 0 slowly, so that rough days come in clusters. */
class Volatility {
  private log = 0;

  constructor(private readonly random: Random) {}

  next(): number {
    this.log = 0.975 * this.log + 0.065 * this.random.normal();
    return Math.exp(this.log);
  }

  hold(level: number): number {
    this.log = Math.log(level);
    return level;
  }
}

function weekdays(from: string, to: string): string[] {
  const dates = [];
  for (const date = new Date(from); date <= new Date(to); date.setUTCDate(date.getUTCDate() + 1)) {
    if (date.getUTCDay() % 6) dates.push(date.toISOString().slice(0, 10));
  }
  return dates;
}
