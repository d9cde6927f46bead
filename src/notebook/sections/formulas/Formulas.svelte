<script lang="ts">
  import { parseCells } from '../../../formulas/cells.ts';
  import { addCell, link, MOST_CELLS, otherSavedCells, removeCell } from './cells.svelte.ts';
  import { EXAMPLES } from './examples.ts';
  import FormulaCell from './FormulaCell.svelte';
  import Preview from './Preview.svelte';

  const parsed = $derived(parseCells(link.cells));
  const shown = $derived(Math.min(link.cellShown, link.cells.length - 1));
  const others = $derived(otherSavedCells());
  const isFull = $derived(link.cells.length >= MOST_CELLS);
</script>

<p>
  Try an idea of your own, in Qlib's formula language. A formula gives each stock a score at each close, and may use the
  cells above it by name. Its figures here come from the training and validation days. Only running it as a model shows
  the test days.
</p>

{#each link.cells as cell, index (cell)}
  <FormulaCell
    {cell}
    parsed={parsed[index]}
    shown={index === shown}
    onShow={() => (link.cellShown = index)}
    onRemove={() => removeCell(index)}
  />
{/each}
<div class="row">
  <button disabled={isFull} onclick={() => addCell({ name: 'idea', text: '' })}>Add a formula</button>
</div>
<details>
  <summary>{others.length ? 'Examples, and your other saved formulas' : 'Examples'}</summary>
  <div class="row">
    {#each EXAMPLES as example (example)}
      <button disabled={isFull} title={example.text} onclick={() => addCell(example)}>{example.title}</button>
    {/each}
    {#each others as cell (cell.id)}
      <button disabled={isFull} title={cell.text} onclick={() => addCell(cell)}><code>{cell.name}</code></button>
    {/each}
  </div>
</details>

{#if link.cells.length}<Preview text={parsed[shown].formula?.text} />{/if}
