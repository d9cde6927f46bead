<script lang="ts">
  import { parseSettings } from '../../../experiment/settings.ts';
  import { periodOf } from '../../../market/split.ts';
  import { chosenMarkets } from '../../stores/markets.svelte.ts';
  import { runs } from '../../stores/runs.svelte.ts';
  import { attempt, tradingFor, view } from '../../stores/view.svelte.ts';
  import { link } from '../../stores/compare-link.ts';
  import Queue from '../../widgets/Queue.svelte';
  import Equation from '../../widgets/Equation.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import Choices from './Choices.svelte';
  import { chosenModels, periodChoices } from './line-ups.ts';
  import { describePrices } from '../../stores/prices.ts';
  import { readsBars } from '../../../models/catalogue.ts';
  import type { ComparisonRequest } from '../../../services/comparison.ts';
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
      settings: parseSettings({ ...view.settings, model: undefined }),
      traded: (markets.value ?? []).map((market) => ({ market, trading: tradingFor(market.name) })),
    })),
  );

  const comparison = queryWhileNear('compare', () => {
    if (!inputs.value?.traded.length) return;
    const { settings, traded } = inputs.value;
    const { compareSeeds: seeds, compareShown: shown, compareA: a, compareB: b } = link;
    const [models, periods] = [chosenModels(), periodChoices().filter(({ chosen }) => chosen)];
    const [saved, files] = [runs.all, uploads.all];
    return async () => {
      const ticked: ComparisonRequest['ticked'] = [];
      for (const { market, trading } of traded) {
        for (const period of periods) {
          const { hash } = await describePrices(market.choice, false, period.trainFrom);
          const present = saved.filter(({ run }) => run.data.hash === hash).map(({ run }) => run.settings);
          const bars = [...models.map((model) => ({ ...settings, model })), ...present].some(readsBars);
          const prices = await describePrices(market.choice, bars, period.trainFrom);
          ticked.push({ prices, period: periodOf(period), trading });
        }
      }
      const isHere = ({ hash }: { hash: string }) => ticked.some(({ prices }) => prices.hash === hash);
      return askAnalyst(
        saved.filter(({ run }) => isHere(run.data)),
        files.filter(({ data }) => isHere(data)),
        (analyst, ids) => analyst.compare({ ticked, models, seeds, settings, shown, a, b }, ids),
      );
    };
  });
  const found = $derived(comparison.value);
</script>

<p>
  The authors released CRAFT alone, so nobody could check their comparison. Here all 17 competitors and the three
  ablations run beside it, and are scored on the same stock-days. A model can come out on top by luck in two ways. The
  standard deviation shows how much its seed matters, and the interval shows how much the choice of test days does.
</p>
<Equation
  parts={[
    String.raw`\delta_t = \text{errors}_{A,t} - \text{errors}_{B,t}`,
    String.raw`\text{DM} = \frac{\bar\delta}{\operatorname{se}(\bar\delta)}`,
    String.raw`p^{\text{Holm}}_{(i)} = \max_{j \le i}\; \min\big(1,\; (m - j + 1)\, p_{(j)}\big)`,
  ]}
/>

<Choices missing={found?.missing} />
<Uploads />
<Problem of={markets.problem ?? inputs.problem ?? comparison.problem} />
{#each found?.obstacles ?? [] as obstacle (obstacle)}<Notice kind="warning">{obstacle}</Notice>{/each}
<Queue jobs={jobsFor(found?.missing ?? [])} />

{#if found?.notHere.scenario}
  <Notice kind="warning">
    <span>
      The link asks for a market and period that have no results here.
      {#if found.shown}The table shows {found.shown.label} instead.{/if}
    </span>
    <button onclick={() => (link.compareShown = undefined)}>Dismiss</button>
  </Notice>
{/if}
{#if found?.notHere.row}
  <Notice kind="warning">
    <span>The pair to test includes a run or an upload that is not here, on the ticked markets and regimes.</span>
    <button onclick={() => (link.compareA = link.compareB = undefined)}>Test the default pair</button>
  </Notice>
{/if}
{#if found?.shown}
  <Standings scenarios={found.scenarios} shown={found.shown} />
  <PairTests scenarios={found.scenarios} shown={found.shown} pairs={found.pairs} keyA={found.a} keyB={found.b} />
{:else if found}
  <Notice>The table fills as runs finish. It holds every saved run on the ticked markets and regimes.</Notice>
{:else if comparison.busy}
  <Notice><progress aria-label="Scoring"></progress> Scoring the saved runs…</Notice>
{/if}
<FalseAlarms />
