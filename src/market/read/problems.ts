import { InputError } from '../../common/errors.ts';
import type { ReadOptions } from './options.ts';

/** What to ask when a file can be read in several ways. Plain data, so it crosses worker boundaries. */
export interface Question {
  topic: 'columns' | 'dates' | 'decimal' | 'encoding' | 'universe';
  file: string;
  text: string;
  /** The file's first rows, cut to a few columns. Empty where it is not readable as a table. */
  preview: string[][];
  /** Read again with one choice's options added to those used before. */
  choices: Choice[];
}

export interface Choice {
  label: string;
  options: ReadOptions;
}

/** Its message names the command-line flag that settles the question. */
export class Ambiguity extends InputError {
  readonly question: Question;

  constructor(question: Question, flag: string) {
    super(`${question.file}: ${question.text} Say which with ${flag}.`);
    this.question = question;
  }
}

/** A file with no prices in it at all. In a folder it is passed over; given by itself it is refused. */
export class NoTable extends InputError {}

/** The file being read, for messages about it. */
export class Place {
  readonly file: string;
  preview: string[][] = [];

  constructor(file: string) {
    this.file = file;
  }

  refuse(problem: string, line?: number): never {
    throw new InputError(`${this.file}${line ? `, line ${line}` : ''}: ${problem}`);
  }

  ask(topic: Question['topic'], text: string, flag: string, choices: Choice[]): never {
    throw new Ambiguity({ topic, file: this.file, text, preview: this.preview, choices }, flag);
  }
}
