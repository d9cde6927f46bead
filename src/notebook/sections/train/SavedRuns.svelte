<script lang="ts">
  import { mean, sampleDeviation } from '../../../common/arrays.ts';
  import { fixed } from '../../../common/format.ts';
  import { identitiesOf } from '../../../experiment/key.ts';
  import { runsTable } from '../../../reporting/scores.ts';
  import { provenanceOfAll } from '../../../reporting/wording.ts';
  import { runs } from '../../stores/runs.svelte.ts';
  import { paperScores } from '../../stores/scores.ts';
  import { view } from '../../stores/view.svelte.ts';
  import FileButton from '../../widgets/FileButton.svelte';
  import Table from '../../widgets/Table.svelte';
  import { openBundles } from '../../stores/bundles.ts';

  const PAGE = 12;
  let most = $state(PAGE);
  const listed = $derived(runs.listed);

  const table = $derived(
    runsTable(listed.map(({ name, run }) => ({ name, prices: runs.pricesAndMethod(run), metrics: paperScores(run) }))),
  );

  /** The run on show, under each seed that has been run. */
  const seeds = $derived.by(() => {
    const { shown } = runs;
    if (!shown) return [];
    const family = listed.filter(({ run }) => identitiesOf(run).anySeed === identitiesOf(shown.run).anySeed);
    const bySeed = Object.fromEntries([...family, shown].map(({ run }) => [run.settings.seed, run]));
    return Object.values(bySeed).map(paperScores);
  });
  const spread = (metric: 'acc' | 'mcc') =>
    [mean, sampleDeviation].map((of) => fixed(of(seeds.map((scores) => scores[metric]!)), 4)).join(' ± ');
</script>

{#if listed.length}
  <Table
    id="runs"
    title="Saved runs"
    source={provenanceOfAll(listed.map(({ run }) => run.data))}
    {table}
    shownRows={most}
  >
    {#snippet cell(text, row, column)}
      {const saved = $derived(listed[row])}
      {#if column === 0}
        <span class="name">
          <input
            type="radio"
            name="run"
            aria-label="Show {text}"
            checked={saved === runs.shown}
            onchange={() => (view.page.run = saved.id)}
          />
          <input
            type="text"
            aria-label="Name"
            value={text}
            onchange={({ currentTarget }) => runs.update(saved, { name: currentTarget.value.trim() || text })}
          />
          <button class="quiet" onclick={() => confirm(`Delete "${text}"?`) && runs.removeFromList(saved)}>
            Delete
          </button>
        </span>
      {:else}<span class="plain">{text}</span>{/if}
    {/snippet}
    {#if seeds.length > 1}Over its {seeds.length} seeds, the chosen run has ACC <b>{spread('acc')}</b> and MCC
      <b>{spread('mcc')}</b> (mean ± sd).{/if}
    Runs are kept in this browser. Pick one to show it, or type over its name. The trading figures here follow the paper's
    rule.
  </Table>
{/if}
<div class="row">
  {#if runs.listed.length > most}<button onclick={() => (most += 4 * PAGE)}>
      Show more of the {runs.listed.length} runs
    </button>{/if}
  <FileButton label="Open a bundle…" multiple onFiles={openBundles} />
</div>

<style>
  :global(td):has(> .name) {
    width: 100%;
  }
  .name {
    display: flex;
    gap: 0.3rem;
    align-items: baseline;
  }
  input[type='radio'] {
    align-self: center;
  }
  input[type='text'] {
    flex: 1;
    min-width: 19rem;
    min-height: 1.6rem;
    padding: 0 0.3rem;
    border-color: transparent;
    background: none;
    font-size: inherit;
    text-overflow: ellipsis;
  }
  input[type='text']:hover {
    border-color: var(--edge);
  }
  .plain {
    white-space: nowrap;
  }
</style>
