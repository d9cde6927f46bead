import type { DateOrder } from './options.ts';
import { textOf } from './rows.ts';

/** One spelling of a date, perhaps with a time, before the rest of its column has had a say. */
export interface Stamp {
  /** The dates that it can mean, as YYYY-MM-DD. One that spells out its order has the same date under all. */
  readings: Partial<Record<DateOrder, string>>;
  /** The separator and year length of a date such as 1/2/2024, whose order is open. Otherwise empty. */
  form: string;
  /** Since midnight, as written. */
  minutes: number;
  zone: 'none' | 'utc' | 'local';
}

export const DAY_MS = 86_400_000;
const EXCEL_DAY_OF_1970 = 25_569;

/** How the months begin in the Germanic and Romance languages, Polish, Russian, Turkish and Finnish, without accents. */
const MONTHS = [
  /^(jan|ene|gen|sty|янв|oca|tammi)/,
  /^(feb|fev|lut|фев|sub|helmi)/,
  /^(mar(?!ras)|mrz|maa|mrt|мар)/,
  /^(apr|avr|abr|kwi|апр|nis|huhti)/,
  /^(ma[yigj]|mei|ма[ия]|touko)/,
  /^(jun|juin|giu|cze|июн|haz|kesa)/,
  /^(jul|juil|lug|lip|июл|tem|heina)/,
  /^(aug|aou|ago|sie|авг|agu|elo)/,
  /^(sep|set|wrz|сен|eyl|syys)/,
  /^(oct|okt|ott|out|paz|окт|eki|loka)/,
  /^(nov|lis|ноя|kas|marras)/,
  /^(dec|dez|dic|des|gru|дек|ara|joulu)/,
];

const TIME =
  /(?:[t\s,]+|(?<=\d{4}):)(\d{1,2})(?::|(?<=\d{4} \d\d?)\.)(\d\d)(?:[:.]\d\d(?:[.,]\d+)?)?\s*([ap]m)?\s*([a-z]{1,4})?\s*([+-]\d\d:?(?:\d\d)?)?$/;
/** Chinese, Japanese and Korean put AM or PM before the time. */
const HALF_FIRST = /(?:(上午|午前|오전)|下午|午後|오후) ?([\d:]+)$/;
/** Weekdays, and the word for "year" in Polish and Russian. */
const FILLER =
  /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+|^[\p{L}-]+\.?,\s+(?=\d+\.?\s+\p{L})|\s*(\([^)]*\)|(星期|周).|.曜日|.요일|(?<=\d{4} ?)[rг]\.?)$/gu;

/** `bareNumbers` admits Excel day numbers and Unix times, which only a heading tells from other numbers. */
export function parseStamp(cell: string | undefined, bareNumbers: boolean): Stamp | undefined {
  if (!cell || cell.length > 64) return;
  const text = textOf(cell)
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFKC')
    .replace(HALF_FIRST, (_, morning, time) => `${time} ${morning ? 'am' : 'pm'}`);
  if (bareNumbers && /^(\d{5}|\d{9,13}|\d{16}|\d{19})([.,]\d+)?$/.test(text)) return fromNumber(text);

  const time = TIME.exec(text);
  const day = parseDay(text.slice(0, time?.index).replace(FILLER, ''));
  if (!day || !Object.values(day.readings).some(Boolean)) return;
  if (!time) return { ...day, minutes: 0, zone: 'none' };
  const [, hour, minute, half, name, offset] = time;
  const hours = half ? (+hour % 12) + (half === 'pm' ? 12 : 0) : +hour;
  const isUtc = offset ? !/[1-9]/.test(offset) : /^(z|utc|gmt)$/.test(name);
  return { ...day, minutes: 60 * hours + +minute, zone: isUtc ? 'utc' : name || offset ? 'local' : 'none' };
}

export const nextDay = (date: string) => new Date(Date.parse(date) + DAY_MS).toISOString().slice(0, 10);
export const weekday = (date: string) => new Date(date).getUTCDay();

export function isIsoDate(text: string): boolean {
  return parseStamp(text, false)?.readings.ymd === text;
}

function parseDay(text: string): Pick<Stamp, 'readings' | 'form'> | undefined {
  const certain = (date?: string) => ({ readings: { dmy: date, mdy: date, ymd: date }, form: '' });
  const yearFirst =
    /^(\d{4}) ?[-/.年년 ] ?(\d\d?) ?[-/.月월 ] ?(\d\d?) ?[.日일]?$/.exec(text) ??
    /^(\d{4})(\d\d)(\d\d)(?:\.0+)?$/.exec(text);
  if (yearFirst) return certain(isoDate(yearFirst[1], +yearFirst[2], yearFirst[3]));

  const open = /^(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)\.?$/.exec(text);
  if (open) {
    const [, first, separator, second, last] = open;
    const ymd = first.length === 2 && last.length === 2 ? isoDate(first, +second, last) : undefined;
    const readings = { dmy: isoDate(last, +second, first), mdy: isoDate(last, +first, second), ymd };
    return { readings, form: separator + last.length };
  }

  const parts = text.replace(/(?<=\d)(st|nd|rd|th|er)\b|\bde\b/g, '').match(/\d+|\p{L}+/gu) ?? [];
  const numbers = parts.filter((part) => /\d/.test(part));
  if (parts.length !== 3 || numbers.length !== 2) return;
  const month = 1 + MONTHS.findIndex((starts) => parts.some((part) => starts.test(part)));
  const [day, year] = numbers[0].length === 4 ? numbers.reverse() : numbers;
  return certain(isoDate(year, month, day));
}

/** Two-digit years run from 1969 to 2068, as in POSIX. Thailand counts its years from 543 BC. */
function isoDate(yearText: string, month: number, dayText: string): string | undefined {
  const year =
    +yearText + (yearText.length === 2 ? (+yearText < 69 ? 2000 : 1900) : /^25\d\d$/.test(yearText) ? -543 : 0);
  if (year < 1800 || year > 2199 || dayText.length > 2) return;
  if (month < 1 || month > 12 || +dayText < 1 || +dayText > new Date(Date.UTC(year, month, 0)).getUTCDate()) return;
  return `${year}-${String(month).padStart(2, '0')}-${dayText.padStart(2, '0')}`;
}

function fromNumber(text: string): Stamp | undefined {
  const value = +text.replace(',', '.');
  const isExcel = value < 1e5;
  const scale = value < 1e10 ? 1e3 : value < 1e13 ? 1 : value < 1e16 ? 1e-3 : 1e-6;
  const ms = Math.round(isExcel ? (value - EXCEL_DAY_OF_1970) * DAY_MS : value * scale);
  const stamp = parseStamp(new Date(ms).toISOString(), false);
  return stamp && { ...stamp, zone: isExcel ? 'none' : 'utc' };
}
