<script lang="ts">
  import { untrack } from 'svelte';
  import type { Cell, ParsedCell } from '../../../formulas/cells.ts';
  import { notifyOf } from '../../stores/notices.svelte.ts';
  import { editCell } from './cells.svelte.ts';
  import type { createEditor } from './editor.ts';
  import { EXAMPLES } from './examples.ts';

  interface Props {
    cell: Cell;
    parsed: ParsedCell;
    /** Its figures are the ones below. */
    shown: boolean;
    onShow(): void;
    onRemove(): void;
  }
  const { cell, parsed, shown, onShow, onRemove }: Props = $props();
  const problem = $derived(cell.text.trim() ? (parsed.error?.reason ?? parsed.nameProblem) : undefined);
  const about = $derived(EXAMPLES.find(({ text }) => text === cell.text)?.about);

  let editor = $state.raw<ReturnType<typeof createEditor>>();
  function loadEditorWhenNear(element: HTMLElement) {
    const load = async () => {
      observer.disconnect();
      const { createEditor } = await import('./editor.ts');
      if (!element.isConnected) return;
      const onChange = (text: string) => editCell(cell, { text });
      editor = createEditor(element, { label: 'Formula', names: () => parsed.names, onChange });
      if (shown && !cell.text) editor.focus();
    };
    const observer = new IntersectionObserver((entries) => entries.at(-1)!.isIntersecting && load().catch(notifyOf), {
      rootMargin: '400px',
    });
    observer.observe(element);
    return () => (observer.disconnect(), untrack(() => editor?.destroy()));
  }
  $effect(() => editor?.show(cell.text, cell.text.trim() ? parsed.error : undefined));
</script>

<div class={['cell', { shown }]} onfocusin={onShow}>
  <input
    type="text"
    aria-label="Name"
    aria-invalid={!!parsed.nameProblem}
    spellcheck="false"
    maxlength="40"
    bind:value={() => cell.name, (name) => editCell(cell, { name })}
  />
  <div class="editor" {@attach loadEditorWhenNear}>
    {#if !editor}<div class="plain">{cell.text}</div>{/if}
  </div>
  <button class="quiet" aria-label="Remove {cell.name}" onclick={onRemove}>Remove</button>
  <p class={['soft', { problem }]} role="status">{problem ?? about}</p>
</div>

<style>
  .cell {
    display: grid;
    grid-template-columns: 8rem minmax(0, 1fr) auto;
    column-gap: 0.6rem;
    align-items: baseline;
    padding: 0.6rem 0.6rem 0.6rem 0.8rem;
    border-left: 3px solid transparent;
    border-radius: 8px;
    background: var(--panel);
  }
  .shown {
    border-left-color: var(--accent);
  }
  input,
  .editor {
    font:
      0.875rem/1.55 ui-monospace,
      Menlo,
      Consolas,
      monospace;
  }
  .plain {
    padding: 0.4rem 0.7rem;
  }
  p {
    grid-column: 2 / -1;
    overflow-wrap: anywhere;
  }
  p:not(:empty) {
    margin-top: 0.4rem;
  }
  .problem {
    color: var(--bad);
  }
  @media (max-width: 600px) {
    .cell {
      grid-auto-flow: dense;
    }
    .editor,
    p {
      grid-column: 1 / -1;
    }
    .editor {
      margin-top: 0.4rem;
    }
    button {
      grid-column: 3;
    }
  }
</style>
