import * as v from 'valibot';
import { wholeNumber } from '../../../common/schemas.ts';
import { linkPart, list } from '../../stores/link.svelte.ts';

export const link = linkPart({
  claimSeeds: v.optional(wholeNumber(1, 20), 5),
  /** The datasets that were picked as stand-ins, where several have a market's name. */
  claimDatasets: v.optional(list, () => []),
});
