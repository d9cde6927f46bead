import * as v from 'valibot';
import { METHOD_NAMES } from '../../../analysis/neighbours/names.ts';
import { oneOf } from '../../../common/schemas.ts';
import { date, linkPart, text } from '../../stores/link.svelte.ts';

const method = v.optional(oneOf(METHOD_NAMES), 'paper');

export const link = linkPart({ stockA: text, stockB: text, dateA: date, dateB: date, mapDate: date, method });
