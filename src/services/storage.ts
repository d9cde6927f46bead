// What the page keeps in IndexedDB. Each value is wrapped with the version of its format.
import * as idb from 'idb-keyval';
import type { Trading } from '../evaluation/backtest.ts';
import type { Purpose } from '../experiment/bundle.ts';
import { upgradeCheckpoint, upgradeForecast, upgradeRun } from '../experiment/migrations.ts';
import type { PricesId, Run } from '../experiment/record.ts';
import type { RunCheckpoint } from '../experiment/run.ts';
import type { Settings } from '../experiment/settings.ts';
import type { Cell } from '../formulas/cells.ts';
import type { Upload } from '../analysis/compare/table.ts';
import type { DataChoice } from './data-choice.ts';
import type { Dataset } from './dataset.ts';

const VERSION = 2;

class Store<Value> {
  private readonly store: idb.UseStore;

  /** `upgrade` turns a value of format 1 into today's. What is stored stays as it is until it is saved again. */
  constructor(
    name: string,
    private readonly upgrade = (value: Value) => value,
  ) {
    this.store = idb.createStore(`craft-lab ${name}`, name);
  }

  async get(key: string): Promise<Value | undefined> {
    const found = await idb.get(key, this.store);
    return found?.version <= VERSION ? this.current(found) : undefined;
  }

  /** Values from a newer release are left alone, and counted. */
  async all(): Promise<{ values: Value[]; newer: number }> {
    const found = await idb.values(this.store);
    const values = found.filter(({ version }) => version <= VERSION).map((each) => this.current(each));
    return { values, newer: found.length - values.length };
  }

  async set(key: string, value: Value): Promise<void> {
    await idb.set(key, { version: VERSION, value }, this.store);
  }

  async delete(key: string): Promise<void> {
    await idb.del(key, this.store);
  }

  private current({ version, value }: { version: number; value: Value }): Value {
    return version === 1 ? this.upgrade(value) : value;
  }
}

export interface SavedRun {
  id: string;
  name: string;
  created: number;
  purpose: Purpose;
  /** How to open its prices again, if it was made in this browser. */
  data?: DataChoice;
  /** The trading settings that came in its bundle. */
  trading?: Trading;
  /** Without its fits, which are stored apart and read only when they are needed. */
  run: Run;
}

export interface RunRequest {
  label: string;
  purpose: Purpose;
  data: DataChoice;
  settings: Settings;
}

export interface SavedJob extends RunRequest {
  id: string;
  created: number;
  /** Why its checkpoint cannot be resumed, once that is known. */
  outdated?: string;
}

/** With the prices and the version of the method that made it. The settings are its job's. */
export interface SavedCheckpoint extends PricesId {
  method: number;
  checkpoint: RunCheckpoint;
}

export interface SavedUpload extends Upload {
  id: string;
  created: number;
}

export interface SavedCell extends Cell {
  id: string;
  created: number;
}

/** A formula, in its standard spelling, whose results were shown on the prices that have this hash. */
export interface TriedFormula {
  hash: string;
  text: string;
}

export const savedCells = new Store<SavedCell>('cells');
export const triedFormulas = new Store<TriedFormula>('formulas tried');
export const datasets = new Store<Dataset>('datasets');
export const savedRuns = new Store<SavedRun>('runs', (saved) => ({ ...saved, run: upgradeRun(saved.run) }));
export const savedFits = new Store<Run['fits']>('fits');
export const savedUploads = new Store<SavedUpload>('uploads', (saved) => ({
  ...saved,
  forecast: upgradeForecast(saved.forecast),
}));
export const savedJobs = new Store<SavedJob>('jobs');
/** By the job's id. */
export const checkpoints = new Store<SavedCheckpoint>('checkpoints', (saved) => ({
  ...saved,
  method: 1,
  checkpoint: upgradeCheckpoint(saved.checkpoint),
}));
