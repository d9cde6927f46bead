<script lang="ts">
  import { gridMarketOf, writeGrid } from '../../experiment/grid-export.ts';
  import { describe } from '../stores/markets.svelte.ts';
  import { notifyOf } from '../stores/notices.svelte.ts';
  import type { RunRequest } from '../../services/storage.ts';
  import { saveFile } from '../stores/save-file.ts';

  const { orders }: { orders: RunRequest[] } = $props();

  async function save() {
    const runs = [];
    for (const { data, settings, purpose } of $state.snapshot(orders)) {
      const { source, hash } = await describe(data);
      runs.push({ market: gridMarketOf(source, hash), settings, purpose });
    }
    saveFile('experiment', '.json', writeGrid(runs));
  }
</script>

<button
  disabled={!orders.length}
  title="Run it anywhere with: craft-lab grid experiment.json --out results. Then drop that folder on this page."
  onclick={() => save().catch(notifyOf)}
>
  Export as an experiment file
</button>
