import { isLongOnlyMarket, TradingSchema, type Trading } from '../../evaluation/backtest.ts';
import { parseOrExplain } from '../../experiment/settings.ts';
import { Failure } from './failure.ts';
import { readLink, type View } from './link.ts';

/** The controls that several sections read. Settings may be invalid while they are being typed. */
export const view = $state(readLink('') as View);

/** Throws an InputError while a control holds a bad value. */
export function tradingFor(marketName: string): Trading {
  return parseOrExplain(TradingSchema, {
    ...view.trading,
    longOnly: view.trading.longOnly ?? isLongOnlyMarket(marketName),
  });
}

/** A value, or the reason why there is none. */
export function attempt<Value>(compute: () => Value): { value?: Value; problem?: Failure } {
  try {
    return { value: compute() };
  } catch (error) {
    return { problem: new Failure(error) };
  }
}
