// The market on show together with the others that are ticked, for the panels that set markets side by side.
import type { Described } from '../../services/wanted.ts';
import { explore } from './explore.ts';
import { data } from './data.svelte.ts';
import { library } from './library.svelte.ts';
import { SIMULATED, withFilters, type DataChoice } from '../../services/data-choice.ts';
import { Query } from './query.svelte.ts';
import { view } from './view.svelte.ts';

type Labelled = Described & { label: string };

const known: Record<string, Omit<Described, 'choice' | 'source'>> = {};

export async function describe(choice: DataChoice): Promise<Labelled> {
  const source = await library.sourceOf(choice);
  const market = (known[source.key] ??= await explore((explorer) => explorer.describe(source)));
  return { ...market, choice, source, label: withFilters(library.labelOf(choice.data, market.name), choice) };
}

/** Call while a component starts. */
export function chosenMarkets(): Query<Labelled[]> {
  return new Query(() => {
    const shown = data.shown!.choice;
    const others = view.page.markets.filter((id) => id !== shown.data && (id === SIMULATED || library.find(id)));
    return async () => {
      const markets: Labelled[] = [];
      for (const choice of [shown, ...others.map((id) => library.choiceOf(id))]) {
        const market = await describe(choice);
        if (!markets.some(({ hash }) => hash === market.hash)) markets.push(market);
      }
      return markets;
    };
  });
}
