import * as v from 'valibot';
import { wholeNumber } from '../../../common/schemas.ts';
import { date, linkPart, text } from '../../stores/link.svelte.ts';

export const link = linkPart({ insideStock: text, insideDate: date, insideMember: v.optional(wholeNumber(1, 50), 1) });
