// The folder of results: a bundle for each finished run and a checkpoint for each begun, named by the run's key.
import { existsSync, mkdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode, InputError, messageOf } from '../../common/errors.ts';
import { BUNDLE_EXTENSION, readBundle } from '../../experiment/bundle.ts';
import { keyOfRun } from '../../experiment/key.ts';
import type { Run } from '../../experiment/record.ts';
import { saveBundle } from '../bundles.ts';
import { CheckpointFile } from '../checkpoint.ts';
import { earlierRunsOf } from '../earlier-run.ts';
import { checkOutsidePrices, checkWritable, removeLeftovers } from '../output.ts';
import type { Job } from './plan.ts';

const CHECKPOINT_EXTENSION = '.checkpoint';

export class Results {
  constructor(private readonly folder: string) {}

  create(): void {
    checkOutsidePrices(this.folder);
    try {
      mkdirSync(this.folder, { recursive: true });
    } catch (error) {
      throw new InputError(`Cannot make the folder ${this.folder} (${messageOf(error)}). Choose another with --out.`);
    }
    checkWritable(join(this.folder, BUNDLE_EXTENSION));
  }

  pathOf({ key }: Job): string {
    return join(this.folder, key + BUNDLE_EXTENSION);
  }

  checkpointOf({ key }: Job): CheckpointFile {
    return new CheckpointFile(join(this.folder, key + CHECKPOINT_EXTENSION), key);
  }

  /** The job's bundle, or else a warning about any file that cannot stand for it. One from a newer release throws. */
  async find(job: Job) {
    const bundle = await this.read(job);
    if (bundle) return bundle;
    if (existsSync(this.pathOf(job)))
      console.error(
        `warning: ${this.pathOf(job)} is damaged or holds another run, so ${job.label} counts as not done.`,
      );
    for (const { key, note } of await earlierRunsOf(job.prices, job.settings)) {
      const paths = [BUNDLE_EXTENSION, CHECKPOINT_EXTENSION].map((extension) => join(this.folder, key + extension));
      for (const path of paths.filter(existsSync))
        console.error(`note: ${path} is left as it is, and ${job.label} has to run again. ${note}`);
    }
  }

  /** The same without the warnings. */
  async read(job: Job) {
    const path = this.pathOf(job);
    if (!existsSync(path)) return undefined;
    try {
      const bundle = await readBundle(new File([await readFile(path)], path));
      if ((await keyOfRun(bundle.run)) === job.key) return bundle;
    } catch (error) {
      if (hasCode(error, 'newer-format')) throw error;
    }
  }

  /** Another command may have saved the same run meanwhile. Its bundle stays, unless that hides scores now asked for. */
  async save(job: Job, run: Run): Promise<void> {
    const saved = await this.read(job);
    if (saved && (saved.purpose !== 'sweep' || job.purpose === 'sweep')) return;
    await saveBundle(this.pathOf(job), run, { purpose: job.purpose });
    await removeLeftovers(this.pathOf(job));
  }
}
