import { identitiesOf, identityOf, keyOfRun } from '../../experiment/key.ts';
import type { PricesId, Run } from '../../experiment/record.ts';
import type { Settings } from '../../experiment/settings.ts';
import { data } from './data.svelte.ts';
import { couldNotSave, notify, notifyOf } from './notices.svelte.ts';
import { savedRuns, savedFits, type SavedRun } from '../../services/storage.ts';
import { view } from './view.svelte.ts';

class Runs {
  /** Newest first. */
  all = $state.raw<SavedRun[]>([]);
  /** False until the stored ones have been read. */
  loaded = $state(false);
  /** Those whose test scores may be shown. */
  readonly listed = $derived(this.all.filter(({ purpose }) => purpose === 'run'));
  /** The one that was picked, or else the newest on the market on show. */
  readonly shown = $derived(
    this.listed.find(({ id }) => id === view.page.run) ??
      this.listed.find(({ run }) => run.data.hash === data.shown?.hash),
  );
  /** Not those from bundles, whose timings are another device's. */
  readonly madeHere = $derived(this.all.filter(({ id, run }) => id.endsWith(run.backend.name)).map(({ run }) => run));
  private readonly byIdentity = $derived(
    Object.fromEntries(this.all.toReversed().map((saved) => [identitiesOf(saved.run).own, saved])),
  );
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

  /** The newest run of this experiment, on either backend. */
  find(prices: PricesId, settings: Settings): SavedRun | undefined {
    return this.byIdentity[identityOf(prices, settings)];
  }

  /** The same, unless only a sweep has run it. */
  findListed(prices: PricesId, settings: Settings): SavedRun | undefined {
    const saved = this.find(prices, settings);
    return saved?.purpose === 'run' ? saved : undefined;
  }

  /** A repeat of a run takes its place and keeps its name. Returns its id. */
  async add(run: Run, details: Pick<SavedRun, 'name' | 'purpose' | 'data'>, origin = run.backend.name as string) {
    const id = `${await keyOfRun(run)}-${origin}`;
    const earlier = this.listed.find((saved) => saved.id === id);
    const saved = {
      id,
      created: Date.now(),
      ...details,
      ...(earlier && { name: earlier.name, purpose: earlier.purpose }),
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
