<script lang="ts">
  import type { Snippet } from 'svelte';
  import Captioned from './Captioned.svelte';
  import { saveCsv, saveFile } from '../stores/save-file.ts';
  import { tableToCsv, tableToLatex, textRows, type TableData } from '../../reporting/table.ts';

  interface Props {
    title: string;
    table: TableData;
    source?: string;
    id?: string;
    /** The height past which it scrolls. */
    tallest?: string;
    /** How many rows are drawn. The exports always have them all. */
    shownRows?: number;
    /** Draws a cell in place of its text. */
    cell?: Snippet<[text: string, row: number, column: number]>;
    children?: Snippet;
  }
  const { title, table, source, id, tallest, shownRows = 300, cell, children }: Props = $props();

  const exports = {
    CSV: (heading: string) => saveCsv(heading, tableToCsv(table)),
    LaTeX: (heading: string) => saveFile(heading, '.tex', tableToLatex(table, heading)),
  };
</script>

<Captioned {title} {source} {id} {exports} caption={children}>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div class="scrolls" style:--tallest={tallest} tabindex="0" role="group" aria-label={title}>
    <table>
      <thead>
        <tr>
          {#each table.columns as { name, format }, column (column)}<th class={{ number: format }}>{name}</th>{/each}
        </tr>
      </thead>
      <tbody>
        {#each textRows({ ...table, rows: table.rows.slice(0, shownRows) }) as texts, row (row)}
          <tr>
            {#each texts as text, column (column)}
              <td class={{ number: table.columns[column].format }}>
                {#if cell}{@render cell(text, row, column)}{:else}{text}{/if}
              </td>
            {/each}
          </tr>
        {/each}
      </tbody>
    </table>
    {#if table.rows.length > shownRows}<p class="soft">
        The first {shownRows} of {table.rows.length} rows. The exports have them all.
      </p>{/if}
  </div>
</Captioned>
