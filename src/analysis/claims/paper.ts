// The paper's markets, periods, seeds and competitors.
import { DATE_PRESETS, REGIMES, type DatePreset, type Period, type Regime } from '../../market/split.ts';
import { modelOf, MODEL_NAMES } from '../../models/catalogue.ts';
import { periodKey } from '../compare/periods.ts';

export const PAPER_MARKETS = { USA: 'SP500', CHN: 'CSI300', JPN: 'NI225', EUR: 'EURO50' };
export type MarketKey = keyof typeof PAPER_MARKETS;
export const MARKET_KEYS = Object.keys(PAPER_MARKETS) as MarketKey[];

export const PAPER_SEEDS = [0, 1, 2, 3, 4];
export const PAPER_K = { covid: 200, 'ai-rally': 150, recent: 200 };
export const COMPETITORS = MODEL_NAMES.filter((name) => modelOf(name).role === 'competitor');

/** One of the 14 pairs of a market and a period that the paper reports. */
export interface PaperScenario {
  market: MarketKey;
  period: Regime | DatePreset;
}

export const PERIODS = { ...REGIMES, ...DATE_PRESETS };

/** The market that a dataset's name suggests. It never decides whether a run was made on given prices. */
export function marketKeyOf(name: string): MarketKey | undefined {
  return MARKET_KEYS.find((key) => key === name.toUpperCase());
}

export function isPreset(period: Period): boolean {
  return Object.values(DATE_PRESETS).some((preset) => periodKey(preset) === periodKey(period));
}

export function labelOf({ market, period }: PaperScenario): string {
  return period in REGIMES ? `${PAPER_MARKETS[market]}, ${PERIODS[period].label}` : PERIODS[period].label;
}
