// Workbooks and Parquet files have typed cells. Each is written as text that can be read in only one way, so that the
// same table logic serves every format.

export function cellText(value: unknown): string {
  if (value instanceof Date) return dateText(value.getTime());
  const text = String(value ?? '');
  // 1.234 could be a thousand and more, and 1.2340 cannot.
  return typeof value === 'number' && text.at(-4) === '.' && !text.includes('e') ? `${text}0` : text;
}

/** To the second, without a zone. A time that has no date is stored as one on a day in 1899. */
export function dateText(milliseconds: number): string {
  const [date, time = ''] = new Date(1000 * Math.round(milliseconds / 1000)).toJSON()?.split(/[T.]/) ?? ['?'];
  return date.startsWith('1899') ? time : time === '00:00:00' ? date : `${date} ${time}`;
}
