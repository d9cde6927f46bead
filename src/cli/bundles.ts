import { writeBundle, type Bundle } from '../experiment/bundle.ts';
import type { Run } from '../experiment/record.ts';
import { describeSettings } from '../reporting/wording.ts';
import { checkOutsidePrices, writeWhole } from './output.ts';

/** Refuses to replace a file that was read, or to write into a folder of prices. */
export async function saveBundle(path: string, run: Run, details?: Pick<Bundle, 'purpose' | 'trading'>): Promise<void> {
  checkOutsidePrices(path);
  const bundle = await writeBundle({ name: describeSettings(run.settings), ...details, run });
  await writeWhole(path, new Uint8Array(await bundle.arrayBuffer()));
}
