// The page's small computations, always on Wasm: copying to the GPU would take longer than they do.
import { selectBackend } from '../compute/backend.ts';
import { Study } from '../models/study.ts';
import { readsBars } from '../models/catalogue.ts';
import { marketForMethod, METHOD } from '../experiment/method.ts';
import { predictNextDay } from '../experiment/next.ts';
import type { Fit, Run } from '../experiment/record.ts';
import { openStudy } from '../experiment/run.ts';
import { parseSettings, type Settings } from '../experiment/settings.ts';
import { MarketCache, withBars, type MarketSource } from '../experiment/market-source.ts';
import { changeHistories } from '../analysis/neighbours/change-points.ts';
import { effectiveOn, nearestStocks, structureOn } from '../analysis/neighbours/geometry.ts';
import { previewSignal, previewStock } from '../analysis/formula-preview.ts';
import { barFieldsOf } from '../formulas/formula.ts';
import type { ExportFormat } from '../analysis/export/files.ts';
import type { Trading } from '../evaluation/backtest.ts';
import { openInside } from '../analysis/inside.ts';
import { MapSeries } from '../analysis/neighbours/map.ts';
import { methodOf } from '../analysis/neighbours/method.ts';
import { METHOD_NAMES, type MethodName } from '../analysis/neighbours/names.ts';
import { scoreMethods } from '../analysis/neighbours/quality.ts';
import { changesOf, rankShifts, windowsOf } from '../analysis/neighbours/shifts.ts';
import { timelinesOf } from '../analysis/neighbours/timeline.ts';
import { ablateTokens } from '../analysis/token-ablation.ts';
import { viewTokens } from '../analysis/tokens.ts';

/** Embeddings fit nothing, so they need no split. */
const NO_SPLIT = { first: 0, train: 0, validation: 0, test: 0, end: 0 };

type Asked = Partial<Settings>;
type AskedMethod = Asked & { method: MethodName };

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

  /** On a copy of the market, so that the codebook on show stays in its cache. */
  async varianceKept(source: MarketSource, asked: Asked) {
    return (await viewTokens(openStudy({ ...(await this.market(source)) }, parseSettings(asked)))).kept;
  }

  async tokenAblation(source: MarketSource, asked: Asked) {
    return ablateTokens(await this.market(source), asked);
  }

  async tokenCounts(source: MarketSource, asked: Asked) {
    return (await this.tokens(source, asked)).counts;
  }

  /** For each stock, its nearest on each day. */
  async nearest(source: MarketSource, asked: AskedMethod, stocks: number[], days: number[]) {
    const { method } = await this.neighbours(source, asked);
    return Promise.all(stocks.map((stock) => Promise.all(days.map((day) => nearestStocks(method, stock, day)))));
  }

  async timelines(source: MarketSource, asked: AskedMethod, stocks: number[]) {
    const { history, method } = await this.neighbours(source, asked);
    return timelinesOf(history, method, stocks);
  }

  async structure(source: MarketSource, asked: AskedMethod, picked: number[], day: number) {
    const { method, rank } = await this.neighbours(source, asked);
    return structureOn(method, picked, day, rank);
  }

  async effective(source: MarketSource, asked: AskedMethod, day: number, tau?: number) {
    return effectiveOn((await this.neighbours(source, asked)).method, day, tau);
  }

  async map(source: MarketSource, asked: AskedMethod, day: number) {
    return (await this.neighbours(source, asked)).maps.on(day);
  }

  async shifts(source: MarketSource, asked: AskedMethod, stocks: number[], days: number[]) {
    const { history, method } = await this.neighbours(source, asked);
    const windows = windowsOf(history, method, days);
    return {
      ...(await rankShifts(history, windows)),
      changes: stocks.map((stock) => changesOf(history, windows, stock)),
    };
  }

  async changeHistories(source: MarketSource, asked: AskedMethod, stocks: number[]) {
    const { history, method } = await this.neighbours(source, asked);
    return changeHistories(history, method, stocks);
  }

  async methodScores(source: MarketSource, asked: Asked) {
    const { history, settings } = await this.study(source, asked);
    const methods = METHOD_NAMES.map((method) => methodOf(history, { ...settings, method }));
    return scoreMethods(history, methods);
  }

  async formulaOnStock(source: MarketSource, asked: Asked, text: string, stock: number) {
    return previewStock(await this.studyFor(text, source, asked), text, stock);
  }

  async formulaSignal(source: MarketSource, asked: Asked, text: string) {
    return previewSignal(await this.studyFor(text, source, asked), text);
  }

  async nextDay(source: MarketSource, run: Run) {
    return predictNextDay(await this.market(readsBars(run.settings) ? withBars(source) : source), run, 'wasm');
  }

  async exportTables(source: MarketSource, run: Run, trading: Trading, format: ExportFormat) {
    const { exportedFiles, zipOf } = await import('../analysis/export/files.ts');
    const market = await this.market(readsBars(run.settings) ? withBars(source) : source);
    return zipOf(await exportedFiles(market, run, trading, format));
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

  private async studyFor(formula: string, source: MarketSource, asked: Asked) {
    return openStudy(await this.market(barFieldsOf(formula).length ? withBars(source) : source), parseSettings(asked));
  }

  private async market(source: MarketSource) {
    await selectBackend('wasm');
    return (await this.markets.open(source)).market;
  }

  private async neighbours(source: MarketSource, { method: name, ...asked }: AskedMethod) {
    const study = await this.study(source, asked);
    const { history, settings } = study;
    const method = methodOf(history, { ...settings, method: name });
    const maps = await study.stage(`${name} maps`, [settings.window, settings.rank], () => new MapSeries(method));
    return { history, method, maps, rank: settings.rank };
  }

  private async study(source: MarketSource, asked: Asked) {
    return new Study(await this.market(source), parseSettings({ w: 2, ...asked }), NO_SPLIT);
  }
}
