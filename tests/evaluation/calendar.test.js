import { expect, test } from 'vitest';
import { range } from '../../src/common/arrays.ts';
import { periodsAYear } from '../../src/evaluation/calendar.ts';

const iso = (...parts) => new Date(Date.UTC(...parts)).toISOString().slice(0, 10);
const year = range(1, 367).map((day) => iso(2024, 0, day));
const on = (...weekdays) => year.filter((date) => weekdays.includes(new Date(date).getUTCDay()));
const weekdays = on(1, 2, 3, 4, 5);

test.each([
  ['weekdays', weekdays, 252],
  ['Sunday to Thursday', on(0, 1, 2, 3, 4), 252],
  ['weekdays and one Saturday', [...weekdays.slice(0, 20), '2024-01-20'].sort(), 252],
  ['a week of holidays', ['2024-02-07', '2024-02-08', '2024-02-19', '2024-02-20'], 252],
  ["Japan's Golden Week", ['2024-04-26', '2024-04-30', '2024-05-02', '2024-05-07'], 252],
  ['a Friday and a Monday', ['2024-01-05', '2024-01-08'], 252],
  ['one day', ['2024-01-05'], 252],
  ['six days a week', on(1, 2, 3, 4, 5, 6), 302],
  ['every day', year, 365],
  ['Friday to Monday, every day', year.slice(4, 8), 365],
  ['Fridays', on(5), 52],
  ['Fridays and a holiday', ['2024-03-15', '2024-03-22', '2024-03-28', '2024-04-05'], 52],
  ['twice a week', on(1, 4), 104],
  ['month ends', range(1, 7).map((month) => iso(2023, month, 0)), 12],
  ['quarter ends', range(1, 9).map((quarter) => iso(2020, 3 * quarter, 0)), 4],
])('the periods a year of %s', (_, dates, periods) => expect(periodsAYear(dates)).toBe(periods));
