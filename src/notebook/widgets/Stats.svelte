<script lang="ts" module>
  export interface Stat {
    label: string;
    value: string;
    /** What to compare it with. */
    note?: string;
    /** Names the value for scripts, as `data-metric`. */
    metric?: string;
  }
</script>

<script lang="ts">
  const { stats }: { stats: Stat[] } = $props();
</script>

<dl>
  {#each stats as { label, value, note, metric } (label)}
    <div>
      <dt>{label}</dt>
      <dd class="value" data-metric={metric}>{value}</dd>
      {#if note}<dd>{note}</dd>{/if}
    </div>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(max(9.5rem, 17%), 1fr));
    gap: 0.9rem 1.2rem;
    margin: 0.25rem 0;
  }
  dt,
  dd {
    margin: 0;
    color: var(--soft);
    font-size: 0.8rem;
    white-space: pre-line;
  }
  .value {
    color: var(--ink);
    font-size: 1.55rem;
    font-weight: 600;
    font-variant-numeric: tabular-nums;
    line-height: 1.25;
    letter-spacing: -0.01em;
  }
</style>
