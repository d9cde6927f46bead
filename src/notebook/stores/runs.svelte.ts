import { isInSweep } from '../../analysis/sweep.ts';
import { identitiesOf, identityOf, keyOfRun } from '../../experiment/key.ts';
import { earlierMethodNote } from '../../experiment/method.ts';
import type { PricesId, Run } from '../../experiment/record.ts';
import { parseSettings, type Settings } from '../../experiment/settings.ts';
import { data } from './data.svelte.ts';
import { couldNotSave, notify, notifyOf } from './notices.svelte.ts';
import { savedRuns, savedFits, type SavedRun } from '../../services/storage.ts';
import { attempt, view } from './view.svelte.ts';

/** An id is the run's key, a dash, and where the run came from: its backend, or a hash of its bundle's predictions. */
const keyIn = (id: string) => id.split('-')[0];

/** Of several with one identity, the last in the list is kept. */
const byIdentity = (list: SavedRun[]): Record<string, SavedRun | undefined> =>
  Object.fromEntries(list.map((saved) => [identitiesOf(saved.run).own, saved]));

class Runs {
  /** Newest first. */
  all = $state.raw<SavedRun[]>([]);
  /** False until the stored ones have been read. */
  loaded = $state(false);
  /** Those whose test scores may be shown. */
  readonly listed = $derived(this.all.filter(({ purpose }) => purpose === 'run'));
  /** The one that the link names. While it names none, the one that the data and settings describe. */
  readonly shown = $derived.by(() => {
    const asked = view.page.run;
    if (!asked) return attempt(() => this.findListed(data.shown!, parseSettings({ ...view.settings }))).value;
    return this.listed.find(({ id }) => id === asked) ?? this.listed.find(({ id }) => keyIn(id) === keyIn(asked));
  });
  /** Set if the link names a run that is not here. */
  readonly missingNote = $derived(
    this.loaded && view.page.run && !this.shown
      ? `The run ${view.page.run.slice(0, 40)} is not saved in this browser. Open its bundle, or train it again.`
      : undefined,
  );
  /** Not those from bundles, whose timings are another device's. */
  readonly trainedOnThisDevice = $derived(
    this.all.filter(({ id, run }) => id.endsWith(run.backend.name)).map(({ run }) => run),
  );
  private readonly allByIdentity = $derived(byIdentity(this.all));
  private readonly listedByIdentity = $derived(byIdentity(this.listed));
  private readonly byPricesName = $derived(Map.groupBy(this.listed, ({ run }) => run.data.name));
  /** The fits of runs that could not be stored. */
  private readonly unsaved: Record<string, Run['fits']> = {};
  /** Tells other tabs which run has changed. */
  private readonly channel = new BroadcastChannel('craft-lab runs');

  readonly ready = savedRuns
    .all()
    .then(
      ({ values, newer }) => {
        this.all = values.sort((a, b) => b.created - a.created);
        if (newer) notify(`${newer} saved runs come from a newer CRAFT Lab. They are kept, but cannot be shown here.`);
      },
      () => {}, // the library of datasets has said that there is no storage
    )
    .then(() => void (this.loaded = true));

  constructor() {
    this.channel.onmessage = async ({ data: id }) => this.replace(id, await savedRuns.get(id));
  }

  /** If both backends or a bundle hold this run, the first to be saved, so that later ones change no result. */
  find(prices: PricesId, settings: Settings): SavedRun | undefined {
    return this.allByIdentity[identityOf(prices, settings)];
  }

  /** The same, unless only a sweep has run it. */
  findListed(prices: PricesId, settings: Settings): SavedRun | undefined {
    return this.listedByIdentity[identityOf(prices, settings)];
  }

  /** The name of a run's prices, with the start of their hash if other prices have the same name. */
  pricesLabel({ data: { name, hash } }: Run): string {
    const isShared =
      this.byPricesName.get(name)?.some(({ run }) => run.data.hash !== hash) ||
      (data.shown?.market.name === name && data.shown.hash !== hash);
    return isShared ? `${name} (${hash.slice(0, 6)})` : name;
  }

  /** For lists, in which a run from an earlier method may otherwise look the same as today's. */
  pricesAndMethod(run: Run): string {
    return this.pricesLabel(run) + (this.methodNote(run) ? ', earlier method' : '');
  }

  /** An earlier run does not record whether its prices need cleaning, so that is read from the prices on show. */
  methodNote(run: Run): string | undefined {
    return earlierMethodNote(run, data.shown?.hash === run.data.hash ? data.shown : run.data);
  }

  /** A repeat of a run by the same version of the method replaces it, and keeps its name. Returns its id. */
  async add(run: Run, details: Omit<SavedRun, 'id' | 'created' | 'run'>, origin = run.backend.name as string) {
    const key = await keyOfRun(run);
    const isTaken = this.all.some((saved) => saved.id === `${key}-${origin}` && saved.run.method !== run.method);
    const id = isTaken ? `${key}-method${run.method}-${origin}` : `${key}-${origin}`;
    const earlier = this.listed.find((saved) => saved.id === id);
    const saved = {
      id,
      created: Date.now(),
      ...details,
      ...(earlier && { name: earlier.name, purpose: earlier.purpose, data: details.data ?? earlier.data }),
      run: { ...run, fits: [] },
    };
    try {
      await savedFits.set(id, run.fits);
      await this.store(saved);
      delete this.unsaved[id];
    } catch (error) {
      this.unsaved[id] = run.fits;
      couldNotSave(
        'A finished run',
        'It stays here until this tab is closed: export its bundle, or delete other runs.',
      )(error);
    }
    this.replace(id, saved);
    return id;
  }

  async update(saved: SavedRun, change: Partial<Pick<SavedRun, 'name' | 'purpose'>>): Promise<void> {
    this.replace(saved.id, { ...saved, ...change });
    if (!(saved.id in this.unsaved))
      await this.store({ ...saved, ...change }).catch(couldNotSave('The change', 'Delete other runs.'));
  }

  /** A run that a sweep uses leaves the list but stays stored, as one of the sweep's runs. */
  async removeFromList(saved: SavedRun): Promise<void> {
    if (saved === this.shown) view.page.run = undefined;
    await (isInSweep(saved.run, this.all) ? this.update(saved, { purpose: 'sweep' }) : this.remove(saved.id));
  }

  async remove(id: string): Promise<void> {
    this.replace(id, undefined);
    await savedRuns
      .delete(id)
      .then(() => savedFits.delete(id))
      .catch(notifyOf);
    this.channel.postMessage(id);
  }

  async withFits({ id, run }: SavedRun): Promise<Run> {
    const fits = this.unsaved[id] ?? (await savedFits.get(id));
    if (!fits) throw new Error("This run's weights are no longer in the browser's storage. Run it again.");
    return { ...run, fits };
  }

  private async store(saved: SavedRun): Promise<void> {
    await savedRuns.set(saved.id, saved);
    this.channel.postMessage(saved.id);
  }

  private replace(id: string, saved: SavedRun | undefined): void {
    const others = this.all.filter((other) => other.id !== id);
    this.all = saved ? [saved, ...others].sort((a, b) => b.created - a.created) : others;
  }
}

export const runs = new Runs();
