import type { Points } from '../../features/segments.ts';
import type { Inputs } from '../contract.ts';
import { standardReturns } from '../recurrent/returns.ts';
import type { Study } from '../study.ts';

const DAY_MS = 86_400_000;

/** The channels that describe one date. */
export const CALENDAR = 3;

export async function returnInputs(study: Study): Promise<Inputs> {
  return { perStock: await standardReturns(study, study.history.carried) };
}

export async function calendarInputs(study: Study): Promise<Inputs> {
  return { ...(await returnInputs(study)), perDay: calendarOf(study.market.dates) };
}

/** Each date's calendar, then the next weekday's: which date the market really opens on next is not yet known. */
export function calendarOf(dates: string[]): Points {
  const rows = dates.flatMap((text) => {
    const date = new Date(text);
    const ahead = weekday(date) < 4 ? 1 : 7 - weekday(date);
    return [date, new Date(date.getTime() + ahead * DAY_MS)].flatMap(describe);
  });
  return { values: Float32Array.from(rows), width: 2 * CALENDAR };
}

/** Monday is 0. */
const weekday = (date: Date) => (date.getUTCDay() + 6) % 7;

function describe(date: Date): number[] {
  const daysIntoYear = (date.getTime() - Date.UTC(date.getUTCFullYear(), 0, 1)) / DAY_MS;
  return [weekday(date) / 6, (date.getUTCDate() - 1) / 30, daysIntoYear / 365].map((share) => share - 0.5);
}
