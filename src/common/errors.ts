/** A fault in what the user gave. Its message names the cause and the way out; the command line exits with 2. */
export class InputError extends Error {
  override name = 'InputError';
}

/** An error loses its class when it crosses a worker boundary, but keeps its name. */
export function isInputError(error: unknown): error is Error {
  return error instanceof Error && error.name === 'InputError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
