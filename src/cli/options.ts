// Flags that several commands share. Values are checked by the schemas, so that the page and the terminal agree.
import { InvalidArgumentError, Option, type Command } from 'commander';
import { isLongOnlyMarket, PAPER_TRADING, TradingSchema, type Trading } from '../evaluation/backtest.ts';
import { RULE_OPTIONS } from '../evaluation/rules.ts';
import { parseOrExplain } from '../experiment/settings.ts';
import type { Market } from '../market/market.ts';

/** `--date-order` for `dateOrder`. */
export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

export function numeric(flags: string, description: string, fallback?: number): Option {
  const text = fallback === undefined ? description : `${description} (default: ${fallback})`;
  return new Option(flags, text).argParser((value) => {
    if (!value.trim() || !Number.isFinite(Number(value)))
      throw new InvalidArgumentError('It must be a number, such as 3 or 0.5.');
    return Number(value);
  });
}

export function addOptions(command: Command, group: string, options: Option[]): Command {
  for (const option of options) command.addOption(option.helpGroup(group));
  return command;
}

export const backendOption = () =>
  new Option('--backend <name>', 'auto times a real GPU against Wasm, and takes the faster')
    .choices(['auto', 'wasm', 'webgpu'])
    .default('auto');

export const jsonOption = () => new Option('--json', 'write one object in place of a table');

export type TradingFlags = Partial<Omit<Trading, 'costBps'>> & { cost?: number; longShort?: boolean };

export function withTradingOptions(command: Command): Command {
  const rules = RULE_OPTIONS.map(([name, label]) => `${name} (${label})`);
  return addOptions(command, 'Backtest:', [
    new Option('--rule <name>', `${rules.join(', ')} (default: ${PAPER_TRADING.rule})`),
    numeric('--gate <p>', 'trade where the probability of either answer is above this', PAPER_TRADING.gate),
    numeric('--cost <bps>', 'of each sale', PAPER_TRADING.costBps),
    new Option('--both-sides', 'charge buys too'),
    new Option('--long-only', 'never sell short; the default for a market named CHN'),
    new Option('--long-short', 'sell short even in a market named CHN').conflicts('longOnly'),
    new Option('--delay', 'act on each prediction one close late'),
  ]);
}

export function tradingFrom(flags: TradingFlags, market: Pick<Market, 'name'>): Trading {
  const longOnly = flags.longOnly ?? (isLongOnlyMarket(market.name) && !flags.longShort);
  return parseOrExplain(TradingSchema, { ...flags, costBps: flags.cost, longOnly });
}
