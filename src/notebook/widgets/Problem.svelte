<!-- An error's message, with the controls that would cure it. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { ReadOptions } from '../../market/read/index.ts';
  import type { Failure } from '../stores/failure.ts';
  import Notice from './Notice.svelte';
  import OptionsForm from './OptionsForm.svelte';

  interface Props {
    of: Failure | string | undefined;
    kind?: 'warning' | 'error';
    /** The reading options that failed, and how to read again with changes. By default, those of the market on show. */
    values?: ReadOptions;
    retry?: (changes: ReadOptions) => unknown;
    children?: Snippet;
  }
  const { of, kind = 'error', values, retry, children }: Props = $props();
</script>

{#if of}
  <Notice {kind}>
    {of}
    {#if typeof of !== 'string'}<OptionsForm names={of.options} {values} {retry} />{/if}
    {@render children?.()}
  </Notice>
{/if}
