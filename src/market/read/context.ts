import { InputError } from '../../common/errors.ts';
import type { FileOptions, ReadOptions } from './options.ts';
import { stem, type UnpackedFile } from './sources.ts';

/** What to ask when a file can be read in several ways. Plain data, so it crosses worker boundaries. */
export interface Question {
  topic: 'columns' | 'dates' | 'decimal' | 'encoding' | 'universe' | 'sheet';
  file: string;
  text: string;
  /** The file's first rows, cut to a few columns. Empty where it is not readable as a table. */
  preview: string[][];
  /** Read again with one choice's options spread over those used before. */
  choices: Choice[];
}

export interface Choice {
  label: string;
  options: ReadOptions;
}

export class Ambiguity extends InputError {
  constructor(readonly question: Question) {
    const options = new Set(question.choices.flatMap((choice) => Object.keys(choice.options)));
    super(`${question.file}: ${question.text}`, 'ambiguous', [...options]);
  }
}

/** A file with no prices in it at all. In a folder it is passed over; given by itself it is refused. */
export class NoTable extends InputError {}

export function refuse(path: string, problem: string, line?: number, options?: (keyof ReadOptions)[]): never {
  throw new InputError(`${path}${line ? `, line ${line}` : ''}: ${problem}`, 'bad-input', options);
}

/** The file being read: the options that apply to it, and what messages about it need. */
export class FileContext {
  preview: string[][] = [];
  header: string[] = [];
  /** The symbol of a table that has one stock and does not name it. */
  name: string;

  constructor(
    readonly source: UnpackedFile,
    readonly options: FileOptions,
    readonly path = source.path,
  ) {
    this.name = stem(source.path);
  }

  refuse(problem: string, line?: number, options?: (keyof ReadOptions)[]): never {
    return refuse(this.path, problem, line, options);
  }

  ask(topic: Question['topic'], text: string, choices: Choice[]): never {
    throw new Ambiguity({ topic, file: this.path, text, preview: this.preview, choices });
  }
}
