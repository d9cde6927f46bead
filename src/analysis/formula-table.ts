import { selectBackend } from '../compute/backend.ts';
import { formulaValues } from '../formulas/columns.ts';
import { readsNeighbours } from '../formulas/formula.ts';
import { cleanMarket } from '../market/clean/index.ts';
import { History } from '../market/history.ts';
import type { Market } from '../market/market.ts';

/** A row for each stock-day on which a formula has a value, from the prices as a run would see them. */
export async function formulaTable(given: Market, text: string) {
  if (readsNeighbours(text)) await selectBackend('wasm');
  const market = cleanMarket(given);
  const values = await formulaValues(new History(market), text);
  const { dates, symbols } = market;
  function* rows(): Generator<[date: string, symbol: string, value: number]> {
    for (const [cell, value] of values.entries()) {
      if (!Number.isNaN(value)) yield [dates[Math.floor(cell / symbols.length)], symbols[cell % symbols.length], value];
    }
  }
  return { rows: rows(), notes: market.cleaned?.notes ?? [] };
}
