<script lang="ts">
  import type { InputFile } from '../../../market/read/index.ts';
  import { defaultChoice, FILTERS } from '../../../services/data-choice.ts';
  import { optionsOf, withOptions } from '../../../services/dataset.ts';
  import { data, type Shown } from '../../stores/data.svelte.ts';
  import { library } from '../../stores/library.svelte.ts';
  import FileButton from '../../widgets/FileButton.svelte';
  import OptionsForm from '../../widgets/OptionsForm.svelte';
  import { copyOf } from './add.ts';

  const { shown }: { shown: Shown } = $props();
  const dataset = $derived(library.find(shown.choice.data) ?? shown.dataset!);
  const { sectors, index, ...answers } = $derived(optionsOf(dataset, shown.choice) ?? {});
  const sideFiles = $derived([
    { option: 'sectors', file: sectors, add: 'Add a sector table…', remove: 'Remove the sector table' },
    { option: 'index', file: index, add: 'Add an index series…', remove: 'Remove the index series' },
  ]);

  /** The answers about a file go with it, so that they do not settle another of the same name. */
  function removeSideFile(option: string, file: InputFile | string) {
    const kept = Object.entries(answers.answers ?? {}).filter(
      ([path]) => typeof file === 'string' || path !== file.name,
    );
    data.amend({ [option]: undefined, answers: kept.length ? Object.fromEntries(kept) : undefined });
  }

  async function askAgain() {
    await data.open(...(await withOptions(shown.choice, dataset, { sectors, index })));
  }

  async function forget() {
    const { id, name } = dataset;
    if (confirm(`Remove ${name} from this browser? Runs made on it are kept.`) && (await data.open(defaultChoice())))
      library.remove(id);
  }
</script>

{#key shown}<OptionsForm names={FILTERS} action="Apply filters" />{/key}
<div class="row">
  {#each sideFiles as { option, file, add, remove } (option)}
    {#if file}
      <button onclick={() => removeSideFile(option, file)}>{remove}</button>
    {:else}
      <FileButton label={add} onFiles={async ([chosen]) => data.amend({ [option]: await copyOf(chosen) })} />
    {/if}
  {/each}
  {#if Object.values(answers).some(Boolean)}<button onclick={askAgain}>Ask again how to read it</button>{/if}
  {#if dataset.files}<button onclick={forget}>Remove from this browser</button>{/if}
</div>
<p class="soft">
  A sector table has the columns symbol and sector, and colours the map. An index has date and close, and feeds MASTER
  and MATCC.
</p>
