<script lang="ts">
  import { data } from '../../stores/data.svelte.ts';
  import { library } from '../../stores/library.svelte.ts';
  import { filtersOf, SIMULATED } from '../../../services/data-choice.ts';
  import { optionsOf } from '../../../services/dataset.ts';
  import FileButton from '../../widgets/FileButton.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import { addFiles } from './add.ts';
  import PaperMarkets from './PaperMarkets.svelte';

  const others = $derived([SIMULATED, ...library.datasets.filter(({ credit }) => !credit).map(({ id }) => id)]);
  const { question, failed } = $derived(data);
</script>

<PaperMarkets />
<div class="row">
  {#each others as id (id)}
    <button aria-pressed={id === data.shown?.choice.data} onclick={() => data.open(library.choiceOf(id))}>
      {library.labelOf(id)}
    </button>
  {/each}
  <div class="row">
    <FileButton label="Open files…" multiple onFiles={addFiles} />
    <FileButton label="Open a folder…" folder onFiles={addFiles} />
    {#if data.progress === undefined}
      <span class="soft">or drop them anywhere. They stay on this device.</span>
    {:else}
      <progress value={data.progress || undefined} aria-label="Reading prices"></progress>
    {/if}
  </div>
</div>

{#if failed?.dataset}
  {const { choice, dataset } = $derived(failed)}
  <Problem
    of={data.problem}
    values={{ ...optionsOf(dataset!, choice), ...filtersOf(choice) }}
    retry={(changes) => data.amend(changes, failed)}
  >
    {#if data.problem?.options.includes('readWith')}
      <button onclick={() => data.open({ ...choice, readWith: undefined }, dataset)}>Open without them</button>
    {/if}
  </Problem>
{:else}
  <Problem of={data.problem?.message} />
{/if}
{#if question}
  <Notice kind="warning">
    <div class="stack">
      <p><b>{question.file}:</b> {question.text}</p>
      {#if question.preview.length}
        <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
        <div class="scrolls" tabindex="0" role="group" aria-label="The file's first rows">
          <table>
            <tbody>
              {#each question.preview as cells, row (row)}
                <tr>
                  {#each cells as cell, column (column)}<td>{cell}</td>{/each}
                </tr>
              {/each}
            </tbody>
          </table>
        </div>
      {/if}
      <div class="row">
        {#each question.choices as { label, options }, index (index)}<button
            onclick={() => data.amend(options, failed)}
          >
            {label}
          </button>{/each}
        <button onclick={() => data.dismiss()}>Cancel</button>
      </div>
    </div>
  </Notice>
{/if}

<style>
  td {
    white-space: nowrap;
  }
</style>
