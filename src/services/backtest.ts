// What the Backtest section shows of one rule, computed in a worker.
import { backtest, tradingFor, type Trading } from '../evaluation/backtest.ts';
import type { Forecast } from '../evaluation/forecast.ts';
import { measure } from '../evaluation/metrics.ts';
import { fallbackFor, gateNote } from '../reporting/scores.ts';

export type Outcome = ReturnType<typeof outcomeOf>;

/** If the gate that was asked for passes nothing, the outcome is the rank rule's. */
export function outcomeOf(forecast: Forecast, chosen: Trading) {
  const asked = tradingFor(forecast, chosen);
  const trade = (trading: Trading) => {
    const days = backtest(forecast, trading);
    return { trading, days, metrics: measure(forecast, trading, days) };
  };
  const own = trade(asked);
  const fallback = fallbackFor(asked, own.metrics);
  return { ...(fallback ? trade(fallback) : own), asked, gateNote: gateNote(asked, own.metrics) };
}
