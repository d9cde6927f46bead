import { checkGrid, LIMITS } from './limits.ts';
import type { Panel } from './panel.ts';
import type { Progress } from './sources.ts';

/** Less than this is read to its end in about a second. */
const SMALL_BYTES = 64_000_000;
const FIRST_LOOK = 0.02;
/** Later than this, reading on is about as quick as skimming everything. */
const LAST_LOOK = 0.6;
/** How near a limit a projection must come, since it is rough. */
const NEAR = 0.9;
/** This many files, each with the one stock that it is named after, show how a folder is laid out. */
const TELLING_FILES = 100;

/**
 * Refuses data that is past a limit long before the reading would reach it. A projection only decides whether to
 * skim, and the skim only counts what is really there. So data within the limits is seldom skimmed, and never refused by it.
 */
export class Lookout {
  private nextLook = FIRST_LOOK;
  private last?: { fraction: number; stocks: number; days: number };
  private names = new Set<string>();
  private tables = 0;
  private areNamed = false;

  constructor(
    private readonly panel: Panel,
    private readonly skim: () => Promise<void>,
  ) {}

  /** Looks ahead each time the share that has been read doubles. */
  async look({ fraction, bytes }: Progress): Promise<void> {
    if (fraction < this.nextLook || fraction > LAST_LOOK || bytes / fraction < SMALL_BYTES) return;
    this.nextLook = 2 * fraction;
    const [last, now] = [this.last, (this.last = { fraction, ...this.panel.extent })];
    if (!last) return;
    const [stocks, days] = (['stocks', 'days'] as const).map(
      (key) => now[key] + ((now[key] - last[key]) * (1 - fraction)) / (fraction - last.fraction),
    );
    const shares = [stocks / LIMITS.stocks, days / LIMITS.days, (stocks * days) / LIMITS.stockDays];
    if (Math.max(...shares) < NEAR && bytes / fraction < LIMITS.bytes) return;
    this.nextLook = Infinity;
    await this.skim();
  }

  /** Takes the names of all the tables, without their endings. */
  list(names: string[]): void {
    this.names = new Set(names.map((name) => name.toLowerCase()));
  }

  /** Called after each table. Where the first ones are named after their stocks, every name counts as a stock. */
  countNames(): void {
    const { panel, names } = this;
    if (++this.tables === TELLING_FILES) {
      const { symbols } = panel;
      this.areNamed = symbols.length > TELLING_FILES / 2 && symbols.every((symbol) => names.has(symbol.toLowerCase()));
    }
    if (this.areNamed) checkGrid(names.size, panel.extent.days);
  }
}
