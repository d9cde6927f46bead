<script lang="ts">
  import Notice from './Notice.svelte';

  const { of }: { of: string | undefined } = $props();
</script>

{#if of}<Notice kind="error">{of}</Notice>{/if}
