/** What a program may act on. It never looks at the words of a message. */
export type InputErrorCode = 'bad-input' | 'bad-setting' | 'ambiguous' | 'over-limit' | 'newer-format';
export type ErrorCode = InputErrorCode | 'gpu-failed';

/**
 * A fault in what the user gave. Its message names the cause and the way out in words that suit every front end, and so
 * names no flag and no control. Each front end adds its own advice, from `options`. The command line exits with 2.
 */
export class InputError extends Error {
  override name = 'InputError';

  constructor(
    message: string,
    readonly code: InputErrorCode = 'bad-input',
    /** The settings or reading options that would cure it, in camel case, such as `dateOrder`. */
    readonly options: string[] = [],
  ) {
    super(message);
  }
}

/** The GPU was lost or refused some work. The same work may still succeed on Wasm. */
export class GpuError extends Error {
  override name = 'GpuError';
  readonly code = 'gpu-failed';
}

/** An error loses its class when it crosses a worker boundary, but keeps its name, code and options. */
export function isInputError(error: unknown): error is InputError {
  return error instanceof Error && error.name === 'InputError';
}

export function hasCode(error: unknown, code: ErrorCode): boolean {
  return error instanceof Error && 'code' in error && error.code === code;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
