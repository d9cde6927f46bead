import { isInputError, messageOf } from '../../common/errors.ts';

/** An error as the page shows it. The Problem widget offers a control for each of its options. */
export class Failure {
  readonly message: string;
  readonly options: string[];

  constructor(error: unknown) {
    this.message = messageOf(error);
    this.options = (isInputError(error) && error.options) || [];
  }

  toString(): string {
    return this.message;
  }
}
