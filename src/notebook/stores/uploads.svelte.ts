// Other people's predictions, kept beside the runs.
import { sha256 } from 'hash-wasm';
import type { Upload } from '../../analysis/compare/table.ts';
import type { Forecast } from '../../evaluation/forecast.ts';
import { savedUploads, type SavedUpload } from '../../services/storage.ts';
import { titleUnlessDefault } from '../../targets/target.ts';
import { couldNotSave, notifyOf } from './notices.svelte.ts';

class Uploads {
  /** Oldest first. */
  all = $state.raw<SavedUpload[]>([]);

  private readonly ready = savedUploads.all().then(
    async ({ values }) => {
      for (const upload of values) upload.hash ??= await hashOf(upload.forecast); // release 0.1.0 stored none
      this.all = values.sort((a, b) => a.created - b.created);
    },
    () => {}, // the library of datasets has said that there is no storage
  );

  /** The same predictions on the same prices are kept once, under their latest name. Returns the upload's id. */
  async add(upload: Omit<Upload, 'hash'>): Promise<string> {
    await this.ready;
    const hash = await hashOf(upload.forecast);
    const same = this.all.find((other) => other.hash === hash && other.data.hash === upload.data.hash);
    const saved = { id: `${upload.data.hash} ${hash}`, created: Date.now(), ...same, ...upload, hash };
    await savedUploads
      .set(saved.id, saved)
      .catch(couldNotSave(upload.label, 'It stays here until this tab is closed.'));
    this.all = [...this.all.filter(({ id }) => id !== saved.id), saved].sort((a, b) => a.created - b.created);
    return saved.id;
  }

  async remove(id: string): Promise<void> {
    await savedUploads.delete(id).catch(notifyOf);
    this.all = this.all.filter((upload) => upload.id !== id);
  }
}

async function hashOf({ dates, symbols, probabilities, ranksOnly, ...choice }: Forecast): Promise<string> {
  // NaN has many bit patterns, so a missing prediction is hashed as a value that none can have.
  const missing = ranksOnly ? -Infinity : -1;
  const values = await sha256(new Uint8Array(probabilities.map((p) => (Number.isNaN(p) ? missing : p)).buffer));
  return (
    await sha256(
      JSON.stringify([dates, symbols, values, ...(ranksOnly ? ['scores'] : []), ...titleUnlessDefault(choice)]),
    )
  ).slice(0, 16);
}

export const uploads = new Uploads();
