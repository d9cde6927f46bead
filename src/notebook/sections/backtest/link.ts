import { date, linkPart, text } from '../../stores/link.svelte.ts';

export const link = linkPart({
  positionsDate: date,
  /** The hashes of an upload's predictions and of its prices. Without it, the run on show is traded. */
  backtestUpload: text,
});
