// Which files an option applies to. That shows only by reading them, so files may be read more than once.
import { hasCode, isInputError, type InputError } from '../../common/errors.ts';
import { count } from '../../common/words.ts';
import { Ambiguity, FileContext, NoTable, printable, type Choice } from './context.ts';
import { columnNamed, roleOf } from './headings.ts';
import type { FileOptions, ReadOptions } from './options.ts';

type Key = keyof FileOptions;

export const FORMAT_OPTIONS: Key[] = ['dateOrder', 'decimal', 'encoding', 'lateStamps'];
export const FILE_OPTIONS: Key[] = [...FORMAT_OPTIONS, 'dateColumn', 'symbolColumn', 'closeColumn', 'wide', 'oneStock'];
const COLUMN_ROLES = { dateColumn: ['date'], symbolColumn: ['symbol'], closeColumn: ['close', 'adjustedClose'] };

export class Answers {
  private readonly given: Key[];
  /** The given options that each file needs, in the order of reading. */
  private readonly needs: Key[][] = [];
  /** The given options that no file needs, which apply to all. */
  private overrides: Key[];
  private pass = { files: 0, isFinal: true, used: new Set<Key>(), failures: [] as Failure[] };

  /** With a single table there is nothing to find out, since every option is for it. */
  constructor(
    private readonly options: ReadOptions,
    isSingleTable = false,
  ) {
    this.given = FILE_OPTIONS.filter((key) => options[key]);
    this.overrides = isSingleTable ? this.given : [];
  }

  /** Repeats `readAll` until every file has had the options that it needs. `overridable` ones may apply to all. */
  async settle<T>(readAll: () => Promise<T>, overridable = FILE_OPTIONS): Promise<T> {
    for (;;) {
      const pass = (this.pass = { files: 0, isFinal: true, used: new Set(this.overrides), failures: [] as Failure[] });
      const reading = readAll();
      await reading.catch((error) => {
        if (!isInputError(error)) throw error;
        pass.failures.push({ error, header: '' });
      });
      if (!pass.isFinal) continue;
      const unused = this.given.filter((key) => overridable.includes(key) && !pass.used.has(key));
      if (unused.length) this.overrides = [...this.overrides, ...unused];
      else if (pass.failures.length) throw this.firstFailure();
      else return reading;
    }
  }

  /** Reads one file. A failure is held back, since the other files may show that an option is meant for all. */
  async read(path: string, read: (file: FileContext) => Promise<void>, filters = {}, overridable = FILE_OPTIONS) {
    const { pass, options } = this;
    const needs = (this.needs[pass.files++] ??= []);
    const applied = [...this.overrides.filter((key) => overridable.includes(key)), ...needs];
    const own = Object.fromEntries(applied.map((key) => [key, options[key]]));
    const withheld = Object.fromEntries(FILE_OPTIONS.map((key) => [key, undefined]));
    const file = new FileContext(path, { ...filters, ...withheld, ...own, ...options.answers?.[path] });
    let error: InputError | undefined;
    try {
      await read(file);
    } catch (caught) {
      if (!isInputError(caught)) throw caught;
      error = caught;
    }
    const isOpen = (key: Key) => error?.options.includes(key) || this.namesUnknownColumn(key, file.header);
    const lacking = this.given.filter((key) => !applied.includes(key) && isOpen(key));
    needs.push(...lacking);
    if (lacking.length) pass.isFinal = false;
    if (error instanceof NoTable && !lacking.length) throw error;
    for (const key of needs) pass.used.add(key);
    if (!error) return;
    pass.failures.push({ error, header: file.header.join('\n').trim() });
    const mayBeCured = this.given.length > this.overrides.length && !hasCode(error, 'over-limit');
    if (!(error instanceof Ambiguity || mayBeCured)) throw error;
  }

  /** `Date,Settle` reads as a stock called Settle, but leaves the close open to a user who names that heading. */
  private namesUnknownColumn(key: Key, header: string[]): boolean {
    const [roles, name] = [COLUMN_ROLES[key as keyof typeof COLUMN_ROLES], String(this.options[key])];
    if (!roles || /^\d+$/.test(name) || columnNamed(header, name) === undefined) return false;
    return !header.some((cell) => roles.includes(roleOf(cell)!));
  }

  /** A question's choices answer it for its file, or for all the files that are like it. */
  private firstFailure(): InputError {
    const { failures } = this.pass;
    const [{ error, header }] = failures;
    error.message = printable(error.message);
    if (!(error instanceof Ambiguity) || error.question.topic === 'universe') return error;
    const { question } = error;
    const offered = ({ question }: Ambiguity) => JSON.stringify(question.choices.map((choice) => choice.options));
    const alike = failures.flatMap((other) =>
      other.error instanceof Ambiguity && other.header === header && offered(other.error) === offered(error)
        ? [other.error.question.file]
        : [],
    );
    const { answers } = this.options;
    const choicesFor = (files: string[], suffix = ''): Choice[] =>
      question.choices.map(({ label, options }) => {
        const added = Object.fromEntries(files.map((file) => [file, { ...answers?.[file], ...options }]));
        return { label: label + suffix, options: { answers: { ...answers, ...added } } };
      });
    // The same headings mean the same columns. They say nothing of how dates and numbers are written.
    const forAll = alike.length > 1 ? choicesFor(alike, `, in all ${count(alike.length, 'file')} like it`) : [];
    question.choices =
      forAll.length && header && question.topic === 'columns' ? forAll : [...choicesFor([question.file]), ...forAll];
    return error;
  }
}

interface Failure {
  error: InputError;
  header: string;
}
