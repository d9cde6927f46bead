// The folder of results: a bundle for each finished run and a checkpoint for each begun, named by the run's key.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, InputError, messageOf } from '../../common/errors.ts';
import { BUNDLE_EXTENSION, readBundle } from '../../experiment/bundle.ts';
import { keyOfRun } from '../../experiment/key.ts';
import type { Run } from '../../experiment/record.ts';
import { saveBundle } from '../bundles.ts';
import { CheckpointFile } from '../checkpoint.ts';
import { openFile } from '../files.ts';
import { checkWritable, removeLeftovers } from '../output.ts';
import type { Job } from './plan.ts';

export class Results {
  constructor(private readonly folder: string) {}

  create(): void {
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
    return new CheckpointFile(join(this.folder, `${key}.checkpoint`), key);
  }

  /** The job's bundle, unless that is missing or damaged. One from a newer release throws. */
  async find(job: Job) {
    const path = this.pathOf(job);
    if (!existsSync(path)) return undefined;
    try {
      const bundle = await readBundle(await openFile(path, path));
      if ((await keyOfRun(bundle.run)) === job.key) return bundle;
    } catch (error) {
      if (hasCode(error, 'newer-format')) throw error;
    }
    console.error(`warning: ${path} is damaged or holds another run, so ${job.label} counts as not done.`);
  }

  async save(job: Job, run: Run): Promise<void> {
    await saveBundle(this.pathOf(job), run, job.purpose);
    await this.checkpointOf(job).remove();
    await removeLeftovers(this.pathOf(job));
  }
}
