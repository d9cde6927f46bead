// A set of price files, with every way in which it has been read.
import { sha256 } from 'hash-wasm';
import type { InputFile, ReadOptions } from '../market/read/index.ts';
import type { DataChoice } from './data-choice.ts';

export interface Dataset {
  /** 'own:' and a hash of its bytes, 'zenodo:' and a market, or 'site:' and a file's name. */
  id: string;
  name: string;
  /** The files as they came. The site's are fetched afresh on each visit. */
  files?: InputFile[];
  /** For a choice without `readWith`. Never changed, and empty unless release 0.1.0 stored it. */
  options: ReadOptions;
  /** Each set of answers and side files, by its hash. None is changed or removed, since saved runs refer to them. */
  optionSets?: Record<string, ReadOptions>;
  /** How it was last opened. */
  lastChoice?: DataChoice;
  /** Present for one of the paper's own files. */
  credit?: string;
  /** The market that the user marked it as, if it is a paper's file that was fetched by hand. */
  paperMarket?: string;
}

/** Release 0.1.0 applied an answer to every file, and the runs that it saved were made on the prices that this gave. */
export function originalOptions({ options }: Dataset): ReadOptions {
  const hasAnswers = Object.keys(options).some((name) => !['sectors', 'index', 'universe'].includes(name));
  return hasAnswers ? { ...options, forEveryFile: true } : options;
}

/** Returns nothing if the choice names options that this browser does not have. */
export function optionsOf(dataset: Dataset, { readWith }: DataChoice): ReadOptions | undefined {
  if (!readWith) return originalOptions(dataset);
  return Object.hasOwn(dataset.optionSets ?? {}, readWith) ? dataset.optionSets![readWith] : undefined;
}

/** A choice that reads the dataset with these options, and the dataset with them added. */
export async function withOptions(
  choice: DataChoice,
  dataset: Dataset,
  options: ReadOptions,
): Promise<[DataChoice, Dataset]> {
  const hash = await hashOptions(options);
  if (hash === (await hashOptions(originalOptions(dataset)))) return [{ ...choice, readWith: undefined }, dataset];
  const optionSets = { ...dataset.optionSets, [hash]: options };
  return [
    { ...choice, readWith: hash },
    { ...dataset, optionSets },
  ];
}

/** The same in every browser, so a link opens wherever the same answers and side files have been given. */
async function hashOptions(options: ReadOptions): Promise<string> {
  const names = Object.keys(options).sort() as (keyof ReadOptions)[];
  const entries = [];
  for (const name of names) {
    const value = options[name];
    if (value instanceof Blob)
      entries.push([name, value.name, await sha256(new Uint8Array(await value.arrayBuffer()))]);
    else if (value !== undefined) entries.push([name, value]);
  }
  return (await sha256(JSON.stringify(entries))).slice(0, 12);
}
