// The Compare section's part of the link. It is a store because Reproduce sets it too, to test a claim's runs.
import * as v from 'valibot';
import { oneOf, wholeNumber } from '../../common/schemas.ts';
import { FIGURES } from '../../evaluation/daily.ts';
import { MODEL_NAMES } from '../../models/catalogue.ts';
import { linkPart, list, text } from './link.svelte.ts';

export const link = linkPart({
  compareModels: v.optional(v.array(oneOf(MODEL_NAMES), 'must be a list')),
  compareRegimes: v.optional(list, () => []),
  compareSeeds: v.optional(wholeNumber(1, 20), 1),
  /** The keys of the scenario on show, and of the two rows that are tested. */
  compareShown: text,
  compareA: text,
  compareB: text,
  compareFigure: v.optional(oneOf(FIGURES), 'acc'),
});
