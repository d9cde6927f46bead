// The page's small computations, always on Wasm: copying to the GPU would take longer than they do.
import { selectBackend } from '../compute/backend.ts';
import { embed } from '../features/embeddings.ts';
import { embeddingsOf } from '../models/craft/stages.ts';
import { Study } from '../models/study.ts';
import { readsBars } from '../models/catalogue.ts';
import { marketForMethod, METHOD } from '../experiment/method.ts';
import { predictNextDay } from '../experiment/next.ts';
import type { Fit, Run } from '../experiment/record.ts';
import { checkSize, openStudy } from '../experiment/run.ts';
import { parseSettings, type Settings } from '../experiment/settings.ts';
import { MarketCache, withBars, type MarketSource } from '../experiment/market-source.ts';
import { around, effectiveOn, nearestStocks, structureOn, topFiveTimeline } from '../analysis/neighbours/geometry.ts';
import { openInside } from '../analysis/inside.ts';
import { layOut, type StockMap } from '../analysis/neighbours/map.ts';
import { viewTokens } from '../analysis/tokens.ts';

const MAP_STOCKS = 600;
/** Embeddings fit nothing, so they need no split. */
const NO_SPLIT = { first: 0, train: 0, validation: 0, test: 0, end: 0 };

type Asked = Partial<Settings>;

export class Explorer {
  private readonly markets = new MarketCache();
  private inspected?: { id: string; look: ReturnType<typeof openInside> };

  open(source: MarketSource, onProgress?: (fraction: number) => void) {
    return this.markets.openOrAsk(source, onProgress);
  }

  /** What the page needs to know of a market that is not the one on show. */
  async describe(source: MarketSource) {
    const { market, hash, barsHash, cleaned } = await this.markets.open(source);
    return {
      hash,
      barsHash,
      cleaned,
      name: market.name,
      simulated: market.simulated,
      dates: market.dates,
      symbols: market.symbols,
    };
  }

  async tokens(source: MarketSource, asked: Asked) {
    return viewTokens(openStudy(await this.market(source), parseSettings(asked)));
  }

  async tokenCounts(source: MarketSource, asked: Asked) {
    return (await this.tokens(source, asked)).counts;
  }

  async nearest(source: MarketSource, asked: Asked, stock: number, day: number) {
    const { history, settings } = await this.study(source, asked);
    return nearestStocks(history, settings, stock, day);
  }

  async timeline(source: MarketSource, asked: Asked, stock: number, rows: number) {
    const study = await this.study(source, asked);
    checkSize(study.market);
    return topFiveTimeline(await embeddingsOf(study), stock, rows);
  }

  async structure(source: MarketSource, asked: Asked, picked: number[], day: number) {
    const { history, settings } = await this.study(source, asked);
    return structureOn(history, settings, picked, day);
  }

  async effective(source: MarketSource, asked: Asked, day: number) {
    const { history, settings } = await this.study(source, asked);
    return effectiveOn(history, settings, day);
  }

  async map(source: MarketSource, asked: Asked, picked: number[], day: number, previous?: StockMap) {
    const { history, settings } = await this.study(source, asked);
    const embeddings = await embed(history, settings, day, day + 1);
    const map = layOut(
      embeddings,
      around(embeddings, picked, MAP_STOCKS).sort((a, b) => a - b),
      previous,
    );
    const nearest = await Promise.all(picked.map((stock) => nearestStocks(history, settings, stock, day)));
    return { ...map, day, picked, nearest };
  }

  async nextDay(source: MarketSource, run: Run) {
    return predictNextDay(await this.market(readsBars(run.settings) ? withBars(source) : source), run, 'wasm');
  }

  /** `id` names the fit, whose features are kept from one call to the next. */
  async inside(
    source: MarketSource,
    id: string,
    settings: Settings,
    fit: Fit,
    symbol: string,
    date: string,
    method = METHOD,
  ) {
    const market = await this.market(source);
    if (this.inspected?.id !== id)
      this.inspected = { id, look: openInside(marketForMethod(market, method), settings, fit) };
    return (await this.inspected.look)(symbol, date);
  }

  private async market(source: MarketSource) {
    await selectBackend('wasm');
    return (await this.markets.open(source)).market;
  }

  private async study(source: MarketSource, asked: Asked) {
    return new Study(await this.market(source), parseSettings({ w: 2, ...asked }), NO_SPLIT);
  }
}
