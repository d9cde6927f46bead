/** A parsed value takes far more memory than its text, so a small file of `{},{},…` could exhaust it. */
export const MOST_JSON_VALUES = 2_000_000;

/** At least the number of values nested in some JSON text, or in a piece of it. Counting stops just past the limit. */
export function countJsonValues(text: string): number {
  return text.split(/[,[{]/, MOST_JSON_VALUES + 2).length - 1;
}
