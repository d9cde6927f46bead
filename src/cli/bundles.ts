import { writeBundle, type Purpose } from '../experiment/bundle.ts';
import type { Run } from '../experiment/record.ts';
import { describeSettings } from '../reporting/wording.ts';
import { writeWhole } from './output.ts';

export async function saveBundle(path: string, run: Run, purpose?: Purpose): Promise<void> {
  const bundle = await writeBundle({ name: describeSettings(run.settings), purpose, run });
  await writeWhole(path, new Uint8Array(await bundle.arrayBuffer()));
}
