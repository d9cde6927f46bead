import { date, linkPart, text } from '../../stores/link.svelte.ts';

export const link = linkPart({ stockA: text, stockB: text, dateA: date, dateB: date, mapDate: date });
