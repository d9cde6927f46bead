<script lang="ts">
  import { modelOf, type ModelName } from '../../../models/catalogue.ts';
  import { link } from '../../stores/compare-link.ts';
  import MarketPicker from '../../widgets/MarketPicker.svelte';
  import Select from '../../widgets/Select.svelte';
  import { chosenModels, inRoles, LINE_UPS, periodChoices } from './line-ups.ts';
  import { WHY_PRESETS } from '../../stores/prices.ts';
  import RecipeSelect from '../../widgets/RecipeSelect.svelte';
  import SizeSelect from '../../widgets/SizeSelect.svelte';
  import TargetSelect from '../../widgets/TargetSelect.svelte';
  import RunMissing from '../../widgets/RunMissing.svelte';
  import type { MissingRun } from '../../../services/missing-run.ts';

  const { missing }: { missing: MissingRun[] | undefined } = $props();

  const competitors = inRoles('competitor');
  const GROUPS = {
    'CRAFT and its ablations': inRoles('method', 'ablation'),
    Networks: competitors.filter((name) => modelOf(name).seeded),
    'Classical models': competitors.filter((name) => !modelOf(name).seeded),
    'Baselines, not in the paper': inRoles('baseline'),
  };

  const models = $derived(chosenModels());
  const lineUp = $derived(
    Object.keys(LINE_UPS).find((name) => LINE_UPS[name].join() === models.join()) ?? `Your own ${models.length}`,
  );
  const periods = $derived(periodChoices());
  const ticked = $derived(periods.filter(({ chosen }) => chosen));

  const toggled = <Item,>(items: Item[], item: Item) =>
    items.includes(item) ? items.filter((other) => other !== item) : [...items, item];
  function togglePeriod(id: string) {
    const ids = ticked.map((period) => period.id);
    [link.compareRegimes, link.compareShown] = [toggled(ids, id), undefined];
  }
  const toggleModel = (name: ModelName) => (link.compareModels = toggled(models, name));
</script>

<div class="controls">
  <div class="ticks">
    <MarketPicker />
    <fieldset class="row">
      <legend>Regimes</legend>
      {#each periods as { id, label, chosen, testFrom, testTo } (id)}
        <label class="check" title="Tested from {testFrom} to {testTo}">
          <input
            type="checkbox"
            checked={chosen}
            disabled={chosen && ticked.length === 1}
            onchange={() => togglePeriod(id)}
          />
          {label}
        </label>
      {/each}
    </fieldset>
  </div>
  <TargetSelect />
  <Select
    label="Line-up"
    options={[...new Set([...Object.keys(LINE_UPS), lineUp])]}
    bind:value={() => lineUp, (name) => (link.compareModels = LINE_UPS[name] ?? models)}
  />
  <Select
    label="Seeds of each"
    options={[...new Set([1, 2, 3, 5, 10, link.compareSeeds])]}
    bind:value={link.compareSeeds}
  />
  <RunMissing {missing} primary />
</div>
{#if ticked.some(({ trainFrom }) => trainFrom)}<p class="soft">{WHY_PRESETS}</p>{/if}
<details>
  <summary>Each model, the recipe and the size</summary>
  <div class="controls">
    <div class="ticks">
      {#each Object.entries(GROUPS) as [group, names] (group)}
        <fieldset class="row">
          <legend>{group}</legend>
          {#each names as name (name)}
            <label class="check" title={modelOf(name).about}>
              <input type="checkbox" checked={models.includes(name)} onchange={() => toggleModel(name)} />
              {modelOf(name).label}
            </label>
          {/each}
        </fieldset>
      {/each}
    </div>
    <RecipeSelect />
    <SizeSelect />
    <p class="soft">
      The fast recipe gives every network the same budget as CRAFT. The upstream size is that of each model's own code,
      and is far slower. The other settings are those of the Train section.
    </p>
  </div>
</details>

<style>
  .ticks {
    display: grid;
    flex-basis: 100%;
    gap: 0.5rem;
  }
  p {
    flex: 1 1 20rem;
  }
</style>
