<script lang="ts">
  import { range } from '../../../common/arrays.ts';
  import { GENERAL_RULES, LEAST_SEEDS, type Verdict } from '../../../analysis/claims/checks.ts';
  import { MARKET_KEYS, marketKeyOf, PAPER_MARKETS } from '../../../analysis/claims/paper.ts';
  import { DEFAULT_SETTINGS, parseSettings } from '../../../experiment/settings.ts';
  import { WHY_PRESETS } from '../../stores/prices.ts';
  import { askAnalyst } from '../../jobs/analyst.ts';
  import { jobsFor } from '../../jobs/missing.svelte.ts';
  import { queryWhileNear } from '../../stores/near.svelte.ts';
  import RecipeSelect from '../../widgets/RecipeSelect.svelte';
  import SizeSelect from '../../widgets/SizeSelect.svelte';
  import RunMissing from '../../widgets/RunMissing.svelte';
  import { runs } from '../../stores/runs.svelte.ts';
  import { attempt, view } from '../../stores/view.svelte.ts';
  import Queue from '../../widgets/Queue.svelte';
  import Captioned from '../../widgets/Captioned.svelte';
  import Equation from '../../widgets/Equation.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import { saveCsv, saveFile } from '../../stores/save-file.ts';
  import Select from '../../widgets/Select.svelte';
  import Stats from '../../widgets/Stats.svelte';
  import { tableToCsv, tableToLatex } from '../../../reporting/table.ts';
  import { identityOf } from '../../../experiment/key.ts';
  import type { MissingRun } from '../../../services/missing-run.ts';
  import { library } from '../../stores/library.svelte.ts';
  import { PAPER_TARGET } from '../../../targets/target.ts';
  import Claim from './Claim.svelte';
  import { link } from './link.ts';
  import { candidates, openCandidates } from './markets.ts';
  import { claimsTable } from './table.ts';

  const SOURCES = {
    zenodo: ["the paper's file", 'good'],
    'stand-in': ['a stand-in', 'warn'],
    none: ['not loaded', ''],
  };
  const TALLIES: Record<Verdict, string> = {
    holds: 'Hold',
    'does not hold': 'Do not hold',
    inconclusive: 'Inconclusive',
    'not run': 'Not run',
  };

  const found = $derived(candidates(link.claimDatasets));
  /** Each claim sets its own model, target, period and seed. k is the paper's for each regime, unless it has been changed. */
  const plan = $derived(
    attempt(() => {
      const { k, ...others } = parseSettings({ ...view.settings, ...PAPER_TARGET, model: undefined, seed: undefined });
      return k === DEFAULT_SETTINGS.k ? others : { ...others, k };
    }),
  );

  const judged = queryWhileNear('reproduce', () => {
    if (!plan.value) return;
    const [asked, chosen] = [{ plan: plan.value, seeds: range(0, link.claimSeeds) }, found];
    const real = runs.all.filter(({ run }) => !run.data.simulated);
    return async () => {
      const { markets, problems } = await openCandidates(chosen);
      const hashes = Object.values(markets).flatMap(({ prices, presetPrices }) => [prices.hash, presetPrices.hash]);
      // Where no dataset has a market's name, its runs from bundles are judged without their prices.
      const absent = MARKET_KEYS.filter((key) => !chosen.some((candidate) => candidate.key === key));
      const saved = real.filter(
        ({ run: { data } }) => hashes.includes(data.hash) || absent.includes(marketKeyOf(data.name)!),
      );
      const sources = Object.values(markets).map(({ source }) => source as string);
      if (saved.some(({ run }) => !hashes.includes(run.data.hash))) sources.push('runs');
      return {
        problems,
        sources,
        claims: await askAnalyst(saved, [], (analyst, ids) => analyst.judge({ ...asked, markets }, ids)),
      };
    };
  });
  const claims = $derived(judged.value?.claims);

  /** Each run once. One that some claim needs in full serves the sweep of k too. */
  const missing = $derived.by(() => {
    const all = claims && [...new Set(claims.flatMap((claim) => claim.missing))];
    const identity = ({ prices, order }: MissingRun) => identityOf(prices, order.settings);
    const inFull = new Set(all?.filter(({ order }) => order.purpose === 'run').map(identity));
    return all?.filter((run) => run.order.purpose === 'run' || !inFull.has(identity(run)));
  });
  const differences = $derived([
    ...new Set(claims?.flatMap((claim) => (claim.verdict === 'not run' ? [] : claim.differences))),
  ]);
  const origin = $derived.by(() => {
    const sources = judged.value?.sources ?? [];
    if (sources.includes('stand-in')) return 'with stand-in prices';
    if (sources.includes('runs')) return 'from real prices';
    return sources.length ? "from the paper's prices" : 'no real prices';
  });
  const exports = {
    CSV: (heading: string) => saveCsv(heading, tableToCsv(claimsTable(claims!))),
    LaTeX: (heading: string) => saveFile(heading, '.tex', tableToLatex(claimsTable(claims!), heading)),
  };
</script>

<p>
  Each row is a claim from the paper's text, judged by a stated rule from the runs in this browser. A verdict on a
  stand-in market, or with our fast recipe, says whether the claim carries over, and not whether the paper is right.
  Simulated prices never count.
</p>
<Equation
  parts={[
    String.raw`A \text{ is clearly above } B \iff \bar a - \bar b > 2 \sqrt{\frac{s_A^2}{n_A} + \frac{s_B^2}{n_B}}`,
    String.raw`n \ge ${LEAST_SEEDS} \text{ seeds}`,
  ]}
/>

<div class="controls">
  <ul class="markets" aria-label="The prices that are judged">
    {#each MARKET_KEYS as key (key)}
      {const [text, tone] = $derived(SOURCES[found.find((each) => each.key === key)?.source ?? 'none'])}
      <li>{PAPER_MARKETS[key]} <span class="soft">({key})</span> <span class={['tag', tone]}>{text}</span></li>
    {/each}
  </ul>
  {#each found as { key, choice, options } (key)}
    {#if options}
      <Select
        label="Stand-in for {key}"
        options={[['', `Pick one of ${options.length}`], ...options.map((id) => [id, library.labelOf(id)] as const)]}
        bind:value={
          () => choice?.data ?? '',
          (id) =>
            (link.claimDatasets = [...link.claimDatasets.filter((other) => !options.includes(other)), id].filter(
              Boolean,
            ))
        }
      />
    {/if}
  {/each}
  <RecipeSelect />
  <SizeSelect />
  <Select label="Seeds to judge by" options={[...new Set([1, 3, 5, link.claimSeeds])]} bind:value={link.claimSeeds} />
  <RunMissing {missing} primary />
</div>
{#if found.length < MARKET_KEYS.length}
  <p class="soft">
    The Data section downloads the paper's files. A file of your own named USA, CHN, JPN or EUR is taken as a stand-in.
  </p>
{/if}
<details>
  <summary>How a verdict is reached</summary>
  <div class="stack">
    <ul class="soft">
      {#each GENERAL_RULES as sentence (sentence)}<li>{sentence}</li>{/each}
      <li>
        Only runs with the settings above, and otherwise those of the Train section, count. k is the paper's for each
        regime, unless you have changed it.
      </li>
    </ul>
    <p class="soft">{WHY_PRESETS}</p>
  </div>
</details>
<Problem of={plan.problem ?? judged.problem ?? judged.value?.problems.join(' ')} />
<Queue jobs={jobsFor(claims?.flatMap((claim) => claim.missing) ?? [])} />

{#if claims}
  <Stats
    stats={Object.entries(TALLIES).map(([verdict, label]) => ({
      label,
      value: String(claims.filter((claim) => claim.verdict === verdict).length),
    }))}
  />
  <Captioned title="The paper's {claims.length} claims" source={origin} {exports}>
    {#each claims as claim (claim.id)}<Claim {claim} />{/each}
  </Captioned>
  {#if differences.length}
    <h3>How our set-up differs from the paper's</h3>
    <ul class="soft" aria-label="Differences in set-up">
      {#each differences as sentence (sentence)}<li>{sentence}</li>{/each}
    </ul>
  {/if}
{:else if judged.busy}
  <Notice><progress aria-label="Judging"></progress> Reading the markets and scoring the saved runs…</Notice>
{/if}

<style>
  ul {
    padding-left: 1.1rem;
  }
  .markets {
    display: flex;
    flex-basis: 100%;
    flex-wrap: wrap;
    gap: 0.3rem 1.5rem;
    max-width: none;
    padding: 0;
    font-size: 0.9rem;
    list-style: none;
  }
</style>
