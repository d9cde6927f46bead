<script lang="ts">
  import { data } from '../../stores/data.svelte.ts';
  import { library } from '../../stores/library.svelte.ts';
  import { defaultChoice, SIMULATED } from '../../../services/data-choice.ts';
  import FileButton from '../../widgets/FileButton.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import { addFiles } from './add.ts';
  import PaperMarkets from './PaperMarkets.svelte';

  const others = $derived([
    { id: SIMULATED, name: 'Simulated market' },
    ...library.datasets.filter(({ credit }) => !credit),
  ]);
</script>

<PaperMarkets />
<div class="row">
  {#each others as { id, name } (id)}
    <button aria-pressed={id === data.shown?.choice.data} onclick={() => data.open(defaultChoice(id))}>{name}</button>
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

<Problem of={data.problem} />
{#if data.asking}
  {const { question, answer } = $derived(data.asking)}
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
        {#each question.choices as { label, options }, index (index)}<button onclick={() => answer(options)}>
            {label}
          </button>{/each}
        <button onclick={() => (data.asking = undefined)}>Cancel</button>
      </div>
    </div>
  </Notice>
{/if}

<style>
  td {
    white-space: nowrap;
  }
</style>
