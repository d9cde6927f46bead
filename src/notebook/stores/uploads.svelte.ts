// Other people's predictions, kept beside the runs.
import type { Upload } from '../../analysis/compare/table.ts';
import { couldNotSave, notifyOf } from './notices.svelte.ts';
import { savedUploads, type SavedUpload } from '../../services/storage.ts';

class Uploads {
  /** Oldest first. */
  all = $state.raw<SavedUpload[]>([]);

  private readonly ready = savedUploads.all().then(
    ({ values }) => (this.all = values.sort((a, b) => a.created - b.created)),
    () => {}, // the library of datasets has said that there is no storage
  );

  /** A file takes the place of one of the same name on the same prices. */
  async add(upload: Upload): Promise<void> {
    await this.ready;
    const saved = { ...upload, id: `${upload.data.hash} ${upload.label}`, created: Date.now() };
    await savedUploads
      .set(saved.id, saved)
      .catch(couldNotSave(upload.label, 'It stays here until this tab is closed.'));
    this.all = [...this.all.filter(({ id }) => id !== saved.id), saved];
  }

  async remove(id: string): Promise<void> {
    await savedUploads.delete(id).catch(notifyOf);
    this.all = this.all.filter((upload) => upload.id !== id);
  }
}

export const uploads = new Uploads();
