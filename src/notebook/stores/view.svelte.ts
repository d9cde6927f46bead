import { messageOf } from '../../common/errors.ts';
import { isLongOnlyMarket, TradingSchema, type Trading } from '../../evaluation/backtest.ts';
import { parseOrExplain } from '../../experiment/settings.ts';
import { readLink, type View } from './link.ts';
import { notify } from './notices.svelte.ts';

/** What the controls hold. Settings may be invalid while they are being typed. */
export const view: View = $state(readLink(''));

/** A link that cannot be read changes nothing. */
export function viewOfLink(hash: string): View | undefined {
  try {
    return readLink(hash);
  } catch (error) {
    notify(`This link was not opened: ${messageOf(error)}`);
  }
}

/** Throws an InputError while a control holds a bad value. */
export function tradingFor(marketName: string): Trading {
  return parseOrExplain(TradingSchema, {
    ...view.trading,
    longOnly: view.trading.longOnly ?? isLongOnlyMarket(marketName),
  });
}

/** A value, or the reason why there is none. */
export function attempt<Value>(compute: () => Value): { value?: Value; problem?: string } {
  try {
    return { value: compute() };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
