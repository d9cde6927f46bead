<!-- Names the run that a section shows, and says if the controls have moved on since. -->
<script lang="ts">
  import { identityOf } from '../../experiment/key.ts';
  import { parseSettings } from '../../experiment/settings.ts';
  import { provenance } from '../../reporting/wording.ts';
  import { data } from '../stores/data.svelte.ts';
  import type { SavedRun } from '../../services/storage.ts';
  import { attempt, view } from '../stores/view.svelte.ts';
  import { canRevisit, revisit } from '../stores/revisit.ts';

  const { saved }: { saved: SavedRun } = $props();
  const { run } = $derived(saved);
  const current = $derived(
    attempt(() => identityOf(data.shown!, parseSettings({ ...view.settings, seed: run.settings.seed }))).value,
  );

  async function restore() {
    if (await revisit(saved)) Object.assign(view.settings, run.settings);
  }
</script>

<div class="row">
  <b>{saved.name}</b>
  <span class="soft">on {run.data.name}</span>
  <span class={['tag', { warn: run.data.simulated }]}>{provenance(run.data)}</span>
  {#if current !== identityOf({ ...run.data, barsHash: undefined }, run.settings, run.method)}
    <span class="tag bad">stale: the data or settings have changed</span>
    {#if canRevisit(saved)}<button class="quiet" onclick={restore}>Restore them</button>{/if}
  {/if}
</div>
