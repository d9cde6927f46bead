// Files that the user brings, by a button or a drop.
import { proxy } from 'comlink';
import { createSHA256 } from 'hash-wasm';
import { sum } from '../../../common/arrays.ts';
import { messageOf } from '../../../common/errors.ts';
import { checkBytes } from '../../../market/read/limits.ts';
import { data } from '../../stores/data.svelte.ts';
import { library } from '../../stores/library.svelte.ts';
import { defaultChoice } from '../../../services/data-choice.ts';
import type { Dataset } from '../../../services/storage.ts';
import { view } from '../../stores/view.svelte.ts';
import { isBundle, openBundles } from '../../stores/bundles.ts';
import { explore } from '../../stores/explore.ts';

let added = 0;

/** Returns the section that shows the outcome. */
export async function addFiles(files: File[]): Promise<string> {
  // A folder of results also holds checkpoints, logs and the like.
  if (files.some(isBundle)) {
    await openBundles(files.filter(isBundle), (fraction) => (data.progress = fraction));
    data.progress = undefined;
    return 'train';
  }
  const stop = new AbortController();
  try {
    data.progress = 0;
    checkBytes(sum(files.map(({ size }) => size)));
    const sorted = files.toSorted((a, b) => (a.name < b.name ? -1 : 1));
    // The worker reads the originals while they are copied, so a refusal need not wait for the copy.
    const early = { key: `added ${++added}`, files: sorted, options: {} };
    const onProgress = proxy((fraction: number) => void (stop.signal.aborted || (data.progress = fraction)));
    const [fresh] = await Promise.all([
      datasetOf(sorted, stop.signal),
      explore((explorer) => explorer.readAhead(early, onProgress)),
    ]);
    const choice = defaultChoice(fresh.id);
    const { key } = await library.sourceOf(choice, fresh);
    await explore((explorer) => explorer.rename(early.key, key));
    stop.abort();
    await data.open(view.data.data === fresh.id ? view.data : choice, library.find(fresh.id) ?? fresh);
  } catch (error) {
    stop.abort();
    [data.problem, data.progress] = [messageOf(error), undefined];
  }
  return 'data';
}

async function datasetOf(files: File[], signal: AbortSignal): Promise<Dataset> {
  const hash = await createSHA256();
  const copies = [];
  for (const file of files) copies.push(await copyOf(file, (bytes) => (signal.throwIfAborted(), hash.update(bytes))));
  // A file's name can be its stock's symbol, so it is part of what the files say.
  hash.update(JSON.stringify(copies.map(({ name }) => name)));
  const [first, ...others] = new Set(copies.map(({ name }) => name.split('/')[0]));
  const name = others.length ? `${first} and ${others.length} more` : first;
  return { id: `own:${hash.digest().slice(0, 12)}`, name, files: copies, options: {}, revision: 0 };
}

/** A chosen file is only a pointer to the disk, and stops working when the original is changed or moved. */
export async function copyOf(file: File, onBytes?: (bytes: Uint8Array) => void): Promise<File> {
  const PIECE = 2 ** 22;
  const pieces = [];
  for (let from = 0; from < file.size; from += PIECE) {
    const bytes = new Uint8Array(await file.slice(from, from + PIECE).arrayBuffer());
    onBytes?.(bytes);
    pieces.push(new Blob([bytes]));
  }
  return new File(pieces, file.name);
}

/** The files of a drop, with those of any folders under their relative paths. */
export async function filesOfDrop({ items, files }: DataTransfer): Promise<File[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.some((entry) => entry.isDirectory) ? (await Promise.all(entries.map(filesUnder))).flat() : [...files];
}

async function filesUnder(entry: FileSystemEntry): Promise<File[]> {
  if (entry.name.startsWith('.')) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [new File([file], entry.fullPath.slice(1))];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return files.flat();
    files.push(...(await Promise.all(batch.map(filesUnder))));
  }
}
