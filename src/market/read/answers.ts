// Which files an option applies to. That shows only by reading them, so files may be read more than once.
import { groupBy } from '../../common/arrays.ts';
import { hasCode, isInputError, type InputError } from '../../common/errors.ts';
import { count, printable } from '../../common/words.ts';
import { Ambiguity, FileContext, NoTable, type Choice } from './context.ts';
import { columnNamed, roleOf } from './headings.ts';
import type { FileOptions, ReadOptions } from './options.ts';
import type { UnpackedFile } from './sources.ts';

type Key = keyof FileOptions;

const FORMAT_OPTIONS: Key[] = ['dateOrder', 'decimal', 'encoding', 'lateStamps'];
const FILE_OPTIONS: Key[] = [...FORMAT_OPTIONS, 'dateColumn', 'symbolColumn', 'closeColumn', 'wide', 'oneStock'];
const COLUMN_ROLES = { dateColumn: ['date'], symbolColumn: ['symbol'], closeColumn: ['close', 'adjustedClose'] };

/** What became of one file in one reading. */
interface Outcome {
  path: string;
  /** As one text, which is empty if the file has no headings. */
  header: string;
  /** The given options that it turned out to need. */
  needs: Key[];
  error?: InputError;
}

export class Answers {
  private readonly given: Key[];
  /** The given options that no file needs, which apply to all. */
  private overrides: Key[];
  /** Of this reading and of the one before, in the order of the files. */
  private outcomes: Outcome[] = [];
  private earlier: Outcome[] = [];

  /** With a single table there is nothing to find out, since every option is for it. */
  constructor(
    readonly options: ReadOptions,
    isSingleTable = false,
  ) {
    this.given = FILE_OPTIONS.filter((key) => options[key]);
    this.overrides = isSingleTable || options.forEveryFile ? this.given : [];
  }

  /** Repeats `readAll` until every file has had the options that it needs. `overridable` ones may apply to all. */
  async settle<T>(readAll: () => Promise<T>, overridable = FILE_OPTIONS): Promise<T> {
    for (;;) {
      [this.earlier, this.outcomes] = [this.outcomes, []];
      const reading = readAll();
      const fault = await reading.then(() => undefined, asInputError);
      this.shareColumnOptions();
      if (this.outcomes.some(({ needs }, at) => needs.length > (this.earlier[at]?.needs.length ?? 0))) continue;
      const tables = this.outcomes.filter(({ error }) => !(error instanceof NoTable));
      const used = new Set([...this.overrides, ...tables.flatMap(({ needs }) => needs)]);
      const unused = this.given.filter((key) => overridable.includes(key) && !used.has(key));
      this.overrides = [...this.overrides, ...unused];
      if (unused.length) continue;
      const failed = tables.find(({ error }) => error);
      const error = failed?.error ?? fault;
      if (!error) return reading;
      if (failed && error instanceof Ambiguity) error.question.choices = this.choicesFor(failed, error);
      throw Object.assign(error, { message: printable(error.message) });
    }
  }

  /**
   * Reads one file. A failure is held back, since the other files may show that an option is meant for all. A column
   * that is named for all is a column of the prices, and so not of a side file such as the index.
   */
  async read(source: UnpackedFile, read: (file: FileContext) => Promise<unknown>, isSideFile = false) {
    const { options, outcomes } = this;
    const needed = this.earlier[outcomes.length]?.needs ?? [];
    const applied = [...this.overrides.filter((key) => !isSideFile || FORMAT_OPTIONS.includes(key)), ...needed];
    const own = Object.fromEntries(applied.map((key) => [key, options[key]]));
    const file = new FileContext(source, {
      sheet: isSideFile ? undefined : options.sheet,
      ...own,
      ...options.answers?.[source.path],
    });
    const error = await read(file).then(() => undefined, asInputError);
    const isOpen = (key: Key) => error?.options.includes(key) || this.namesUnknownColumn(key, file.header);
    const lacking = this.given.filter((key) => !applied.includes(key) && isOpen(key));
    outcomes.push({ path: file.path, header: file.header.join('\n').trim(), needs: [...needed, ...lacking], error });
    if (!error || lacking.length || error instanceof Ambiguity) return;
    const mayBeCured = this.given.length > this.overrides.length && !hasCode(error, 'over-limit');
    if (error instanceof NoTable || !mayBeCured) throw error;
  }

  /** `Date,Settle` reads as a stock called Settle, but leaves the close open to a user who names that heading. */
  private namesUnknownColumn(key: Key, header: string[]): boolean {
    const [roles, name] = [COLUMN_ROLES[key as keyof typeof COLUMN_ROLES], String(this.options[key])];
    if (!roles || /^\d+$/.test(name) || columnNamed(header, name) === undefined) return false;
    return !header.some((cell) => roles.includes(roleOf(cell)!));
  }

  /** The same headings mean the same columns, though only some of the files may show that these are in doubt. */
  private shareColumnOptions(): void {
    for (const [header, alike] of groupBy(this.outcomes, (each) => each.header)) {
      const shared = new Set(alike.flatMap(({ needs }) => needs.filter((key) => !FORMAT_OPTIONS.includes(key))));
      if (header) for (const each of alike) each.needs = [...new Set([...each.needs, ...shared])];
    }
  }

  /** Choices that answer a question for its file, or for all the files that are like it. */
  private choicesFor({ path, header }: Outcome, asked: Ambiguity): Choice[] {
    const { topic, choices } = asked.question;
    const { answers } = this.options;
    const storedFor = (paths: string[]) =>
      choices.map(({ label, options }) => {
        const stored = Object.fromEntries(paths.map((each) => [each, { ...answers?.[each], ...options }]));
        const scope = paths.length > 1 ? `, in all ${count(paths.length, 'file')} like it` : '';
        return { label: label + scope, options: { answers: { ...answers, ...stored } } };
      });
    const isShared = header && ['columns', 'sheet'].includes(topic);
    const asksToo = ({ error }: Outcome) =>
      error instanceof Ambiguity && String(error.options) === String(asked.options);
    const alike = this.outcomes
      .filter((each) => each.header === header && (isShared || asksToo(each)))
      .map((each) => each.path);
    return isShared || alike.length === 1 ? storedFor(alike) : [...storedFor([path]), ...storedFor(alike)];
  }
}

function asInputError(error: unknown): InputError {
  if (isInputError(error)) return error;
  throw error;
}
