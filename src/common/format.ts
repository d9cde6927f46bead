// Numbers as the page, the terminal and reports show them.

/** Stands for a figure that is undefined. */
export const NONE = '—';

/** With a true minus sign, and none on a zero. */
export function fixed(value: number | null | undefined, digits: number): string {
  if (value == null || !Number.isFinite(value)) return NONE;
  const text = Math.abs(value).toFixed(digits);
  return value < 0 && Number(text) ? `−${text}` : text;
}

/** A number that a user set: never rounded, and with at least `digits` decimals. */
export function asSet(value: number, digits: number): string {
  return Number(value.toFixed(digits)) === value ? value.toFixed(digits) : String(value);
}

export function percent(value: number | null | undefined, digits = 1): string {
  return value == null || !Number.isFinite(value) ? NONE : `${fixed(100 * value, digits)}%`;
}

export function whole(value: number): string {
  return Math.round(value).toLocaleString('en-US');
}

export function duration(seconds: number): string {
  if (seconds < 9.95) return `${seconds.toFixed(1)} s`;
  if (seconds < 100) return `${Math.round(seconds)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
