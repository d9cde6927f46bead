// Small phrases for messages.

/** "1 stock", "1,200 stocks" */
export function count(value: number, noun: string): string {
  return `${value.toLocaleString('en-US')} ${noun}${value === 1 ? '' : 's'}`;
}

const CONTROLS = /[\p{Cc}\p{Bidi_Control}]/gu;

/** For a name in a message: its control characters become U+FFFD, so that a terminal cannot obey them. */
export function printable(text: string): string {
  return text.replace(CONTROLS, '\ufffd');
}

/** Writes control characters as `\u001b`, except line feeds and tabs. JSON keeps its meaning. */
export function escapeControls(text: string): string {
  return text.replace(CONTROLS, (control) =>
    '\n\t'.includes(control) ? control : `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** A value as a message shows it: short, and printable. */
export function quote(cell: string): string {
  return escapeControls(JSON.stringify(cell.length > 60 ? `${cell.slice(0, 60)}…` : cell));
}

/** "A, B, C and 4 more" */
export function someOf(items: string[], most = 5, total = items.length): string {
  const more = total > most ? ` and ${(total - most).toLocaleString('en-US')} more` : '';
  return printable(items.slice(0, most).join(', ')) + more;
}
