/** A `File`. One from a folder has its relative path for a name: `new File([file], file.webkitRelativePath)`. */
export type InputFile = Blob & { readonly name: string };

export type DateOrder = 'dmy' | 'mdy' | 'ymd';
export type DecimalMark = 'point' | 'comma';

/** What a file may leave open. Columns go by their heading, or by their number from 1. */
export interface FileOptions {
  dateOrder?: DateOrder;
  decimal?: DecimalMark;
  /** A WHATWG label, for text without a byte-order mark. UTF-8 by default. */
  encoding?: string;
  /** Whether a time late in the day is that trading day, or the next one's midnight written in UTC. */
  lateStamps?: 'same-day' | 'next-day';
  dateColumn?: string;
  symbolColumn?: string;
  /** Taken as it stands: no adjustment factor is applied to it. */
  closeColumn?: string;
  /** Every column but the date holds one stock's closes. */
  wide?: boolean;
  /** A table with no known heading for symbols is one stock, whatever its other columns hold. */
  oneStock?: boolean;
  /** The only sheet of a workbook to read. It applies to every workbook of prices. */
  sheet?: string;
}

/** Each of the `FileOptions` settles the files that leave its question open. If none does, it applies to all. */
export interface ReadOptions extends FileOptions {
  /** Options for single files, by the path that messages give, such as `prices/AAA.csv`. */
  answers?: Record<string, FileOptions>;
  /** Apply the `FileOptions` to every file, as datasets stored by release 0.1.0 expect. */
  forEveryFile?: boolean;
  /** Also read opens, highs, lows, volumes and VWAPs, which take several times the memory of the closes. */
  bars?: boolean;
  /** Keep only these symbols. */
  stocks?: string[];
  exclude?: string[];
  /** The first and last dates to keep, as YYYY-MM-DD. */
  from?: string;
  to?: string;
  /** Qlib: the list in `instruments/` to load. */
  universe?: string;
  /** Qlib: load the universe's members on this date, rather than all who ever belong. */
  membersOn?: string;
  /** A table with symbol and sector columns. */
  sectors?: InputFile;
  /** A file with one series, or the symbol among the prices that is the index. */
  index?: InputFile | string;
}

export function inDateRange(date: string, { from, to }: ReadOptions): boolean {
  return !(from && date < from) && !(to && date > to);
}
