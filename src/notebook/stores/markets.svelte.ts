// The market on show together with the others that are ticked, for the panels that set markets side by side.
import { withBars, type MarketSource } from '../../experiment/market-source.ts';
import type { Explorer } from '../../services/explorer.ts';
import { explore } from './explore.ts';
import { data } from './data.svelte.ts';
import { library } from './library.svelte.ts';
import { SIMULATED, withFilters, type DataChoice } from '../../services/data-choice.ts';
import { Query } from './query.svelte.ts';
import { view } from './view.svelte.ts';

type Summary = Awaited<ReturnType<Explorer['describe']>>;
export type Described = Summary & { choice: DataChoice; source: MarketSource; label: string };

const known: Record<string, Summary> = {};

/** With `bars`, the result has the `barsHash` that identifies runs of models that read more than closes. */
export async function describe(choice: DataChoice, bars = false): Promise<Described> {
  const closes = await library.sourceOf(choice);
  const source = bars ? withBars(closes) : closes;
  const market = (known[source.key] ??= await explore((explorer) => explorer.describe(source)));
  return { ...market, choice, source, label: withFilters(library.labelOf(choice.data, market.name), choice) };
}

/** Call while a component starts. */
export function chosenMarkets(): Query<Described[]> {
  return new Query(() => {
    const shown = data.shown!.choice;
    const others = view.page.markets.filter((id) => id !== shown.data && (id === SIMULATED || library.find(id)));
    return async () => {
      const markets: Described[] = [];
      for (const choice of [shown, ...others.map((id) => library.choiceOf(id))]) {
        const market = await describe(choice);
        if (!markets.some(({ hash }) => hash === market.hash)) markets.push(market);
      }
      return markets;
    };
  });
}
