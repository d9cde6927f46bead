import * as v from 'valibot';
import { SWEEP_NAMES } from '../../../analysis/sweep.ts';
import { oneOf, wholeNumber } from '../../../common/schemas.ts';
import { linkPart } from '../../stores/link.svelte.ts';

export const link = linkPart({
  sweep: v.optional(oneOf(SWEEP_NAMES), 'k'),
  sweepMetric: v.optional(oneOf(['acc', 'mcc']), 'acc'),
  sweepSeeds: v.optional(wholeNumber(1, 20), 2),
});
