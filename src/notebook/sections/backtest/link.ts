import { date, linkPart } from '../../stores/link.svelte.ts';

export const link = linkPart({ positionsDate: date });
