// The same default run on two simulated markets: one with the planted signal, and one with none.
import { DEFAULT_SETTINGS } from '../../experiment/settings.ts';
import { describeSettings } from '../../reporting/wording.ts';
import { defaultChoice } from '../../services/data-choice.ts';
import { describe } from '../stores/markets.svelte.ts';
import { queue } from './queue.svelte.ts';
import type { RunRequest } from '../../services/storage.ts';
import { runs } from '../stores/runs.svelte.ts';
import { showLive } from './start.ts';

export const PAIR = [
  { title: 'With the planted signal', choice: defaultChoice() },
  { title: 'On a random walk', choice: { ...defaultChoice(), signal: 0 } },
];

export function pairPrices() {
  return Promise.all(PAIR.map(({ choice }) => describe(choice)));
}

export async function runPair(): Promise<void> {
  const prices = await pairPrices();
  await runs.ready;
  const orders = PAIR.flatMap(({ title, choice }, index): RunRequest[] =>
    runs.findListed(prices[index], DEFAULT_SETTINGS)
      ? []
      : [
          {
            label: `${title}: ${describeSettings(DEFAULT_SETTINGS)}`,
            purpose: 'run',
            data: choice,
            settings: DEFAULT_SETTINGS,
          },
        ],
  );
  const planted = queue.add(orders).find(({ saved }) => saved.data.signal > 0);
  if (planted) showLive(planted, prices[0].hash);
}
