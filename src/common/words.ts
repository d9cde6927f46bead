// Small phrases for messages.

/** "1 stock", "1,200 stocks" */
export function count(value: number, noun: string): string {
  return `${value.toLocaleString('en-US')} ${noun}${value === 1 ? '' : 's'}`;
}

/** A value as a message shows it: short, and with no control characters for a terminal to obey. */
export function quote(cell: string): string {
  return JSON.stringify(cell.length > 60 ? `${cell.slice(0, 60)}…` : cell);
}

/** "A, B, C and 4 more", likewise without control characters. */
export function someOf(items: string[], most = 5, total = items.length): string {
  return (
    items
      .slice(0, most)
      .join(', ')
      .replace(/\p{Cc}/gu, '\ufffd') + (total > most ? ` and ${(total - most).toLocaleString('en-US')} more` : '')
  );
}
