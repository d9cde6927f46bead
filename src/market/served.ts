/** An entry of `datasets/index.json`, which lists the price files that a site serves. */
export interface ServedFile {
  name: string;
  bytes: number;
  /** Present for one of the paper's own files. */
  credit?: string;
}

export const SERVED_LIST = 'datasets/index.json';
