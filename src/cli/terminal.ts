// Everything that a command prints passes through here.
import { escapeControls } from '../common/words.ts';

/** For the progress bar, whose control characters are meant to be obeyed. */
export const writeRawError = process.stderr.write.bind(process.stderr);

/** From now on, no control character in a user's symbol, file name or note reaches the terminal. */
export function escapeAllOutput(): void {
  for (const stream of [process.stdout, process.stderr]) {
    const write = stream.write.bind(stream) as (...args: unknown[]) => boolean;
    stream.write = (text: string | Uint8Array, ...rest: unknown[]) =>
      write(typeof text === 'string' ? escapeControls(text) : text, ...rest);
  }
}

/** Waits until what was printed has been written, and tells whether that worked. */
export function flushOutput(): Promise<boolean> {
  return new Promise((resolve) => process.stdout.write('', (error) => resolve(!error)));
}
