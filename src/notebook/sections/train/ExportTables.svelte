<script lang="ts">
  import type { ExportFormat } from '../../../analysis/export/files.ts';
  import type { SavedRun } from '../../../services/storage.ts';
  import { titleOf } from '../../stores/bundles.ts';
  import { data } from '../../stores/data.svelte.ts';
  import { explore } from '../../stores/explore.ts';
  import { notifyOf } from '../../stores/notices.svelte.ts';
  import { isMadeOnShown, showOnOwnPrices } from '../../stores/restore.ts';
  import { runs } from '../../stores/runs.svelte.ts';
  import { saveFile } from '../../stores/save-file.ts';
  import { tradingFor } from '../../stores/view.svelte.ts';

  const FORMATS = { csv: 'CSV', parquet: 'Parquet' };

  const { saved }: { saved: SavedRun } = $props();
  let busy = $state(false);

  async function save(chosen: SavedRun, format: ExportFormat) {
    if (!(await isMadeOnShown(chosen.run)) && !(await showOnOwnPrices(chosen))) return;
    const { source } = data.shown!;
    const [run, trading] = [await runs.withFits(chosen), tradingFor(chosen.run.data.name)];
    const zip = await explore((explorer) => explorer.exportTables(source, run, trading, format));
    saveFile(`${titleOf(chosen)} ${format}`, '.zip', zip);
  }

  function start(format: ExportFormat) {
    if (busy) return;
    busy = true;
    void save(saved, format)
      .catch(notifyOf)
      .finally(() => (busy = false));
  }
</script>

{#each Object.entries(FORMATS) as [format, label] (format)}
  <button aria-disabled={busy} onclick={() => start(format as ExportFormat)}>Export all tables as {label}</button>
{/each}
{#if busy}<progress aria-label="Exporting the tables"></progress>{/if}
