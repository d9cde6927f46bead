<script lang="ts">
  import type { Snippet } from 'svelte';

  const { kind = 'note', children }: { kind?: 'note' | 'warning' | 'error'; children: Snippet } = $props();
</script>

<div class="row {kind}" role={kind === 'error' ? 'alert' : 'status'}>{@render children()}</div>

<style>
  div {
    gap: 0.5rem 1rem;
    padding: 0.65rem 1rem;
    border-radius: 8px;
    background: var(--tint);
    font-size: 0.9rem;
    overflow-wrap: anywhere;
  }
  .warning {
    background: var(--warn-tint);
  }
  .error {
    background: var(--bad-tint);
    color: var(--bad);
  }
</style>
