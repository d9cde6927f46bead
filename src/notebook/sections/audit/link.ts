import * as v from 'valibot';
import { oneOf } from '../../../common/schemas.ts';
import { MODEL_NAMES } from '../../../models/catalogue.ts';
import { date, linkPart } from '../../stores/link.svelte.ts';

export const link = linkPart({
  auditModel: v.optional(oneOf(MODEL_NAMES), 'craft'),
  auditDate: date,
  auditLeaky: v.optional(v.boolean(), false),
});
