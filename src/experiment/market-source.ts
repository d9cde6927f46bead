// Where prices come from, as a value that is cheap to send to a worker, which then reads them itself.
import { InputError } from '../common/errors.ts';
import { cleanMarket } from '../market/clean/index.ts';
import type { Market } from '../market/market.ts';
import {
  readMarketOrAsk,
  type InputFile,
  type Question,
  type ReadOptions,
  type ReadReport,
} from '../market/read/index.ts';
import { simulateMarket, type Simulation } from '../market/simulate.ts';
import { identifyPrices } from './key.ts';
import type { PricesId } from './record.ts';

/** Sources with one `key` give one market. */
export type MarketSource = { key: string } & (
  { simulation: Simulation } | { files: InputFile[]; options: ReadOptions }
);

export interface Opened extends PricesId {
  /** Cleaned. */
  market: Market;
  /** A simulated market has none. */
  report?: ReadReport;
}

/** Markets beyond the latest are forgotten once they hold this many cells in all. */
const KEPT_CELLS = 3_000_000;

/** Keeps the last few markets, and with them their cached stages. */
export class MarketCache {
  private readonly kept = new Map<string, Opened>();

  async openOrAsk(
    source: MarketSource,
    onProgress?: (fraction: number) => void,
  ): Promise<Opened | { question: Question }> {
    const loaded =
      this.kept.get(source.key) ??
      ('simulation' in source
        ? { market: simulateMarket(source.simulation) }
        : await readMarketOrAsk(source.files, source.options, onProgress));
    if ('question' in loaded) return loaded;
    const opened =
      'hash' in loaded
        ? (loaded as Opened)
        : {
            ...loaded,
            ...(await identifyPrices(loaded.market, 'simulation' in source || source.options.bars)),
            market: cleanMarket(loaded.market),
          };

    this.kept.delete(source.key);
    let cells = opened.market.closes.length;
    for (const [key, { market }] of [...this.kept].reverse()) {
      if ((cells += market.closes.length) > KEPT_CELLS) this.kept.delete(key);
    }
    this.kept.set(source.key, opened);
    return opened;
  }

  async open(source: MarketSource): Promise<Opened> {
    const opened = await this.openOrAsk(source);
    if ('question' in opened)
      throw new InputError(`${opened.question.file}: ${opened.question.text} Open it in the Data section first.`);
    return opened;
  }
}

export function withBars(source: MarketSource): MarketSource {
  return 'files' in source
    ? { ...source, key: `${source.key} bars`, options: { ...source.options, bars: true } }
    : source;
}
