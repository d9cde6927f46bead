// An experiment file's runs, or one shard of them, with their prices read and checked.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError } from '../../common/errors.ts';
import { readGrid, type GridMarket, type GridRun } from '../../experiment/grid.ts';
import { identifyPrices, keyOf } from '../../experiment/key.ts';
import type { PricesId } from '../../experiment/record.ts';
import { describeSettings } from '../../reporting/wording.ts';
import type { Market } from '../../market/market.ts';
import { simulateMarket } from '../../market/simulate.ts';
import { readsBars } from '../../models/catalogue.ts';
import { loadMarket, openFile } from '../files.ts';

export interface Job extends Omit<GridRun, 'market'> {
  key: string;
  label: string;
  market: Market;
  prices: PricesId;
  hash: string;
  /** The market is one of the paper's own files, whole, as `datasets` wrote it. */
  published: boolean;
}

/** Numbered from 1. */
export interface Shard {
  number: number;
  of: number;
}

/** The shards take the runs in turn, so each gets its share of the slow models. */
export async function planJobs(file: string, { number, of }: Shard, folder = dirname(file)): Promise<Job[]> {
  const runs = readGrid(await (await openFile(file)).text(), file).filter((_, index) => index % of === number - 1);
  const jobs = new Map<string, Job>();
  const byMarket = new Map<GridMarket, GridRun[]>(runs.map(({ market }) => [market, []]));
  for (const run of runs) byMarket.get(run.market)!.push(run);
  for (const [source, onMarket] of byMarket) {
    const bars = onMarket.some(({ settings }) => readsBars(settings));
    const { market, prices, published } = await open(source, folder, bars);
    const { hash } = prices;
    for (const { settings, purpose } of onMarket) {
      const key = await keyOf(prices, settings);
      const label = `${market.name}: ${describeSettings(settings)}`;
      if (jobs.get(key)?.purpose !== 'run')
        jobs.set(key, { key, label, market, prices, hash, published, settings, purpose });
    }
  }
  return [...jobs.values()];
}

async function open({ files = [], options = {}, simulation, hash: wanted }: GridMarket, folder: string, bars: boolean) {
  const locate = (path: string) => resolve(folder, path);
  const [sectors, index] = [options.sectors, options.index].map((path) => path && locate(path));
  const market = simulation
    ? simulateMarket(simulation)
    : await loadMarket(files.map(locate), { ...options, sectors, index, bars });
  const prices = await identifyPrices(market, bars);
  const { hash } = prices;
  if (wanted && !hash.startsWith(wanted)) {
    throw new InputError(
      `The prices of ${market.name} are not those that the experiment was made for: their hash is ${hash}, not ` +
        `${wanted}. Point --data at the original files, or delete "hash" from the experiment file to accept these.`,
    );
  }
  const whole = !(options.stocks || options.exclude || options.from || options.to);
  return { market, prices, published: whole && files.length === 1 && existsSync(`${locate(files[0])}.credit.json`) };
}
