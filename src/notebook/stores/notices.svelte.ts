import { messageOf } from '../../common/errors.ts';

/** Errors that belong to no particular section. They stay at the top of the window until dismissed. */
export const notices = $state<string[]>([]);

export function notify(message: string): void {
  if (!notices.includes(message)) notices.push(message);
}

export function notifyOf(error: unknown): void {
  notify(messageOf(error));
}

/** For a write to the browser's storage, which may be full or switched off. */
export function couldNotSave(what: string, advice: string) {
  return (error: unknown) => {
    const cause = (error as Error)?.name === 'QuotaExceededError' ? "this browser's storage is full" : messageOf(error);
    notify(`${what} could not be saved: ${cause}. ${advice}`);
  };
}
