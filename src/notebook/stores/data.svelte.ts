// The market on show. A choice that fails to open changes nothing but the message.
import { proxy } from 'comlink';
import type { MarketSource, Opened } from '../../experiment/market-source.ts';
import type { PricesId } from '../../experiment/record.ts';
import type { Question, ReadOptions } from '../../market/read/index.ts';
import { defaultChoice, FILTERS, SIMULATED, withFilters, type DataChoice } from '../../services/data-choice.ts';
import { optionsOf, originalOptions, withOptions, type Dataset } from '../../services/dataset.ts';
import { explore } from './explore.ts';
import { Failure } from './failure.ts';
import { library } from './library.svelte.ts';
import { view } from './view.svelte.ts';

/** The simulated market has no dataset. */
export interface Request {
  choice: DataChoice;
  dataset?: Dataset;
}

export interface Shown extends Opened, Request {
  source: MarketSource;
  /** The market's name, with its filters. */
  label: string;
}

class Data {
  shown = $state.raw<Shown>();
  /** From 0 to 1 while files are being read. */
  progress = $state<number>();
  /** Why the last request did not open: an error, or a question about one of its files. */
  problem = $state.raw<Failure>();
  question = $state.raw<Question>();
  failed = $state.raw<Request>();
  private latest = 0;

  /** `draft` is a new or changed dataset, which is stored only if it opens. Returns whether it did. */
  async open(asked: DataChoice, draft?: Dataset): Promise<boolean> {
    const turn = ++this.latest;
    const choice = $state.snapshot(asked);
    let dataset = draft;
    this.dismiss();
    this.progress = 0;
    try {
      if (choice.data !== SIMULATED) await library.ready;
      dataset ??= library.find(choice.data);
      const source = await library.sourceOf(choice, dataset);
      const onProgress = (fraction: number) =>
        turn === this.latest && this.progress !== undefined && (this.progress = fraction);
      const opened = await explore((explorer) => explorer.open(source, proxy(onProgress)));
      if (turn !== this.latest) return false;
      if ('question' in opened) {
        [this.question, this.failed] = [opened.question, { choice, dataset }];
        return false;
      }
      if (dataset && (draft || JSON.stringify(choice) !== JSON.stringify(library.choiceOf(dataset.id))))
        await library.save({ ...dataset, lastChoice: choice });
      if (turn !== this.latest) return false;
      const label = withFilters(library.labelOf(choice.data, opened.market.name), choice);
      this.shown = { ...opened, source, choice, label, dataset: library.find(choice.data) };
      view.data = { ...choice };
      return true;
    } catch (error) {
      if (turn === this.latest) [this.problem, this.failed] = [new Failure(error), { choice, dataset }];
      return false;
    } finally {
      if (turn === this.latest) this.progress = undefined;
    }
  }

  dismiss(): void {
    this.problem = this.question = this.failed = undefined;
  }

  /** Reads a dataset again with some filters, answers or side files changed. By default, the one on show. */
  async amend(changes: ReadOptions, { choice, dataset }: Request = this.shown!): Promise<boolean> {
    const current = dataset === this.shown?.dataset ? library.find(choice.data)! : dataset!;
    const [filters, options] = [{ ...choice }, { ...optionsOf(current, choice) }];
    for (const [name, value] of Object.entries(changes))
      Object.assign(FILTERS.includes(name) ? filters : options, { [name]: value });
    return this.open(...(await withOptions(filters, current, options)));
  }

  /** Opens the very prices that a run was made on. If this browser does not have them, only the message changes. */
  async reopen(prices: PricesId & { name: string }, choice?: DataChoice): Promise<boolean> {
    const isSame = ({ hash, cleaned }: PricesId) =>
      hash === prices.hash && (!prices.cleaned || cleaned?.hash === prices.cleaned.hash);
    const { shown } = this;
    if (shown && isSame(shown) && (!choice || JSON.stringify(choice) === JSON.stringify(shown.choice))) return true;
    await library.ready;
    this.dismiss();
    for await (const [candidate, dataset] of candidatesFor(prices.name, choice)) {
      const found = await library
        .sourceOf(candidate, dataset)
        .then((source) => explore((explorer) => explorer.describe(source)))
        .catch(() => undefined);
      if (found && isSame(found)) return this.open(candidate, dataset);
    }
    if (shown && isSame(shown)) return true;
    this.problem = new Failure(
      `This run was made on prices named ${prices.name} that are not in this browser. Drop the same files here.`,
    );
    return false;
  }
}

/**
 * The likeliest first. A bundle has no choice, so datasets of its name are tried. Release 0.1.0 changed a dataset's
 * options in place, so one of its runs may be from before the index was added.
 */
async function* candidatesFor(name: string, choice?: DataChoice): AsyncGenerator<readonly [DataChoice, Dataset?]> {
  const named = library.datasets.filter((dataset) => dataset.name.startsWith(name));
  for (const each of choice ? [choice] : [...named.map(({ id }) => library.choiceOf(id)), defaultChoice()]) {
    const dataset = library.find(each.data);
    yield [each];
    if (!dataset) continue;
    for (const options of [
      { ...originalOptions(dataset), index: undefined },
      ...Object.values(dataset.optionSets ?? {}),
    ])
      yield withOptions(each, dataset, options);
  }
}

export const data = new Data();
