// Files that the user brings, by a button or a drop.
import { createSHA256 } from 'hash-wasm';
import { sum } from '../../../common/arrays.ts';
import { checkBytes } from '../../../market/read/limits.ts';
import { data } from '../../stores/data.svelte.ts';
import { library } from '../../stores/library.svelte.ts';
import { SIMULATED, type DataChoice } from '../../../services/data-choice.ts';
import type { Dataset } from '../../../services/dataset.ts';
import { view } from '../../stores/view.svelte.ts';
import { isBundle, openBundles } from '../../stores/bundles.ts';
import { Failure } from '../../stores/failure.ts';

/** Returns the section that shows the outcome. */
export async function addFiles(files: File[]): Promise<string> {
  // A folder of results also holds checkpoints, logs and the like.
  if (files.some(isBundle)) {
    await openBundles(files.filter(isBundle), (fraction) => (data.progress = fraction));
    data.progress = undefined;
    return 'train';
  }
  try {
    data.progress = 0;
    checkBytes(sum(files.map(({ size }) => size)));
    const sorted = files.toSorted((a, b) => (a.name < b.name ? -1 : 1));
    const dataset = await datasetOf(sorted);
    await library.ready;
    await data.open(choiceFor(dataset.id), library.find(dataset.id) ?? dataset);
  } catch (error) {
    data.dismiss();
    [data.problem, data.progress] = [new Failure(error), undefined];
  }
  return 'data';
}

/** If the link names prices that did not open (and they are `wanted`), this dataset is opened with its filters. */
export function choiceFor(id: string, wanted = view.data.data): DataChoice {
  const isAwaited = view.data.data === wanted && wanted !== data.shown?.choice.data;
  return isAwaited && wanted !== SIMULATED ? { ...view.data, data: id } : library.choiceOf(id);
}

async function datasetOf(files: File[]): Promise<Dataset> {
  const hash = await createSHA256();
  const copies = [];
  for (const file of files) copies.push(await copyOf(file, (bytes) => hash.update(bytes)));
  // A file's name can be its stock's symbol, so it is hashed too.
  hash.update(JSON.stringify(copies.map(({ name }) => name)));
  const [first, ...others] = new Set(copies.map(({ name }) => name.split('/')[0]));
  const name = others.length ? `${first} and ${others.length} more` : first;
  return { id: `own:${hash.digest().slice(0, 12)}`, name, files: copies, options: {} };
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
