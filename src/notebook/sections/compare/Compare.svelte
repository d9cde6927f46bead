<script lang="ts">
  import { parseSettings } from '../../../experiment/settings.ts';
  import { periodOf } from '../../../market/split.ts';
  import { chosenMarkets } from '../../stores/markets.svelte.ts';
  import { runs } from '../../stores/runs.svelte.ts';
  import { attempt, tradingFor, view } from '../../stores/view.svelte.ts';
  import Queue from '../../widgets/Queue.svelte';
  import Equation from '../../widgets/Equation.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import Choices from './Choices.svelte';
  import { chosenModels, periodChoices, pricesFrom } from '../../stores/line-ups.ts';
  import type { Ground } from '../../../services/comparison.ts';
  import { askAnalyst } from '../../jobs/analyst.ts';
  import FalseAlarms from './FalseAlarms.svelte';
  import { jobsFor } from '../../jobs/missing.svelte.ts';
  import { queryWhileNear } from '../../stores/near.svelte.ts';
  import PairTests from './PairTests.svelte';
  import Standings from './Standings.svelte';
  import Uploads from './Uploads.svelte';
  import { uploads } from '../../stores/uploads.svelte.ts';

  const markets = chosenMarkets();
  const inputs = $derived(
    attempt(() => ({
      settings: parseSettings({ ...view.settings }),
      traded: (markets.value ?? []).map((market) => ({ market, trading: tradingFor(market.name) })),
    })),
  );

  const comparison = queryWhileNear('compare', () => {
    if (!inputs.value?.traded.length) return;
    const { settings, traded } = inputs.value;
    const { compareSeeds: seeds, compareShown: shown, compareA: a, compareB: b } = view.page;
    const [models, periods] = [chosenModels(), periodChoices().filter(({ chosen }) => chosen)];
    const [saved, files] = [runs.all, uploads.all];
    return async () => {
      const grounds: Ground[] = [];
      for (const { market, trading } of traded)
        for (const period of periods)
          grounds.push({ prices: await pricesFrom(market, period.trainFrom), period: periodOf(period), trading });
      const isHere = ({ hash }: { hash: string }) => grounds.some(({ prices }) => prices.hash === hash);
      return askAnalyst(
        saved.filter(({ run }) => isHere(run.data)),
        files.filter(({ data }) => isHere(data)),
        (analyst, exhibits) => analyst.compare({ grounds, models, seeds, settings, shown, a, b }, exhibits),
      );
    };
  });
  const found = $derived(comparison.value);
</script>

<p>
  The authors released CRAFT alone, so nobody could check their comparison. Here all 17 competitors and the three
  ablations run beside it, and are scored on the same stock-days. Two kinds of luck can put a model on top: that of its
  seed, shown by the deviation, and that of the test days, shown by redrawing them in blocks.
</p>
<Equation
  parts={[
    String.raw`\delta_t = \text{errors}_{A,t} - \text{errors}_{B,t}`,
    String.raw`\text{DM} = \frac{\bar\delta}{\operatorname{se}(\bar\delta)}`,
    String.raw`p^{\text{Holm}}_{(i)} = \max_{j \le i}\; \min\big(1,\; (m - j + 1)\, p_{(j)}\big)`,
  ]}
/>

<Choices wanted={found?.wanted} />
<Uploads />
<Problem of={markets.problem ?? inputs.problem ?? comparison.problem} />
{#each found?.obstacles ?? [] as obstacle (obstacle)}<Notice kind="warning">{obstacle}</Notice>{/each}
<Queue jobs={jobsFor(found?.wanted ?? [])} />

{#if found?.shown}
  <Standings settings={found.settings} shown={found.shown} />
  <PairTests settings={found.settings} shown={found.shown} pairs={found.pairs} />
{:else if found}
  <Notice>The table fills as runs finish. It holds every saved run on the ticked markets and regimes.</Notice>
{:else if comparison.busy}
  <Notice><progress aria-label="Scoring"></progress> Scoring the saved runs…</Notice>
{/if}
<FalseAlarms />
