// The datasets that this browser can open: the simulated one, the site's, and those that it has stored.
import { InputError } from '../../common/errors.ts';
import type { MarketSource } from '../../experiment/market-source.ts';
import { SERVED_LIST, type ServedFile } from '../../market/served.ts';
import { defaultChoice, filtersOf, SIMULATED, type DataChoice } from '../../services/data-choice.ts';
import { optionsOf, type Dataset } from '../../services/dataset.ts';
import { couldNotSave, notifyOf } from './notices.svelte.ts';
import { datasets } from '../../services/storage.ts';

const SITE = 'site:';
const OPTIONS_MISSING =
  'These prices were read with answers, a sector table or an index that this browser does not have. ' +
  'Open the files without them, and then add them again.';

class Library {
  private served = $state.raw<ServedFile[]>([]);
  private stored = $state.raw<Dataset[]>([]);
  private readonly fetched: Record<string, File> = {};
  private readonly addresses = [SERVED_LIST];
  readonly ready = this.refresh();

  /** All but the simulated market. */
  readonly datasets: Dataset[] = $derived([
    ...this.served.map(({ name, credit }) => {
      const id = SITE + name;
      return { id, name, options: {}, ...this.stored.find((dataset) => dataset.id === id), credit };
    }),
    ...this.stored.filter((dataset) => dataset.files),
  ]);

  constructor() {
    // On a first visit, what is fetched before the service worker starts would be missing offline.
    navigator.serviceWorker?.addEventListener('controllerchange', () => {
      for (const address of this.addresses) fetch(address).catch(() => {});
    });
  }

  find(id: string): Dataset | undefined {
    return this.datasets.find((dataset) => dataset.id === id);
  }

  /** One of the paper's own files, whether the site serves it, this browser has downloaded it or the user has marked it. */
  paperFile(market: string): Dataset | undefined {
    return this.datasets.find(({ credit, name, paperMarket }) =>
      paperMarket ? paperMarket === market : credit && name === `${market}.csv`,
    );
  }

  /** A dataset as the user last had it, with its filters, answers and side files. */
  choiceOf(id: string): DataChoice {
    return this.find(id)?.lastChoice ?? defaultChoice(id);
  }

  /** Datasets that share a name are told apart by their source or the start of their hash. */
  labelOf(id: string, name = this.find(id)?.name ?? 'Simulated market'): string {
    const isShared = this.datasets.some((other) => other.id !== id && other.name === this.find(id)?.name);
    const [kind, hash] = id.split(':');
    return isShared ? `${name} · ${kind === 'own' ? hash.slice(0, 6) : kind}` : name;
  }

  async sourceOf(choice: DataChoice, dataset = this.find(choice.data)): Promise<MarketSource> {
    const { data, signal, marketSeed: seed, readWith } = choice;
    if (data === SIMULATED) return { key: `${data} ${seed} ${signal}`, simulation: { seed, signal } };
    if (!dataset) throw new InputError(whyMissing(data));
    // Another tab may have added the options since this one read the store.
    const options = optionsOf(dataset, choice) ?? optionsOf((await datasets.get(data)) ?? dataset, choice);
    if (!options) throw new InputError(OPTIONS_MISSING, 'bad-input', ['readWith']);
    const filters = $state.snapshot(filtersOf(choice));
    const files = dataset.files ?? [await this.fetch(dataset.name)];
    return {
      key: JSON.stringify([data, readWith ?? options, filters]),
      files,
      options: { ...options, ...filters },
    };
  }

  /** Keeps the options that another tab has stored for it. */
  async save(changed: Dataset): Promise<void> {
    const stored = await datasets.get(changed.id).catch(() => undefined);
    const dataset = { ...changed, optionSets: { ...stored?.optionSets, ...changed.optionSets } };
    const place = this.stored.findIndex(({ id }) => id === dataset.id);
    this.stored = place < 0 ? [...this.stored, dataset] : this.stored.with(place, dataset);
    await datasets
      .set(dataset.id, dataset)
      .catch(couldNotSave(dataset.name, 'It stays open until this tab is closed.'));
  }

  async remove(id: string): Promise<void> {
    this.stored = this.stored.filter((dataset) => dataset.id !== id);
    await datasets.delete(id).catch(notifyOf);
  }

  private async refresh(): Promise<void> {
    // A copy of the site that is offline, or has lost its list, still has the other datasets.
    const served = fetch(SERVED_LIST)
      .then((response) => response.json())
      .catch(() => []);
    const stored = await datasets
      .all()
      .catch(couldNotSave('Datasets and runs', 'They will last until this tab is closed.'));
    [this.served, this.stored] = [await served, stored?.values ?? []];
  }

  private async fetch(name: string): Promise<File> {
    if (this.fetched[name]) return this.fetched[name];
    const address = `datasets/${encodeURIComponent(name)}`;
    this.addresses.push(address);
    const response = await fetch(address).catch(() => undefined);
    if (!response?.ok)
      throw new InputError(
        `This site did not send ${name} (${response?.status ?? 'no connection'}). Try again, or drop the file here.`,
      );
    return (this.fetched[name] = new File([await response.blob()], name));
  }
}

function whyMissing(id: string): string {
  const name = id.slice(id.indexOf(':') + 1, 80);
  if (id.startsWith('zenodo:'))
    return `The paper's ${name} market has not been downloaded in this browser. Press its button to get it.`;
  if (id.startsWith(SITE)) return `This site does not serve ${name}. Drop that file here.`;
  return 'These prices came from files that are not in this browser. Drop the same files here to open them.';
}

export const library = new Library();
