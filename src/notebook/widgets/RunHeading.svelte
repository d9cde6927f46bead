<!-- Names the run that a section shows, and says where the controls or today's method differ from it. -->
<script lang="ts">
  import { identitiesOf, identityOf } from '../../experiment/key.ts';
  import { parseSettings } from '../../experiment/settings.ts';
  import { describeTrading, provenance } from '../../reporting/wording.ts';
  import type { SavedRun } from '../../services/storage.ts';
  import { data } from '../stores/data.svelte.ts';
  import { Query } from '../stores/query.svelte.ts';
  import { isMadeOnShown, restoreRun, restoreTrading } from '../stores/restore.ts';
  import { runs } from '../stores/runs.svelte.ts';
  import { attempt, tradingFor, view } from '../stores/view.svelte.ts';
  import Notice from './Notice.svelte';

  const { saved }: { saved: SavedRun } = $props();
  const { run, trading } = $derived(saved);
  const sameSettings = $derived.by(() => {
    const settings = attempt(() => parseSettings({ ...view.settings, seed: run.settings.seed })).value;
    return settings && identityOf(run.data, settings, run.method) === identitiesOf(run).own;
  });
  const samePrices = new Query(() => {
    const [asked] = [run, data.shown];
    return () => isMadeOnShown(asked);
  });
  const changed = $derived([...(samePrices.value === false ? ['data'] : []), ...(sameSettings ? [] : ['settings'])]);
  const currentTrading = $derived(attempt(() => tradingFor(run.data.name)).value);
  const methodNote = $derived(runs.methodNote(run));
</script>

<div class="row">
  <b>{saved.name}</b>
  <span class="soft">on {runs.pricesLabel(run)}</span>
  <span class={['tag', { warn: run.data.simulated }]}>{provenance(run.data)}</span>
  {#if changed.length}
    <span class="tag bad">stale: the {changed.join(' and ')} have changed since this run</span>
    <button class="quiet" title="Reopen this run's prices, and use its settings" onclick={() => restoreRun(saved)}>
      Restore them
    </button>
  {/if}
</div>
{#if methodNote}<Notice kind="warning">{methodNote} Its figures are shown as they were saved.</Notice>{/if}
{#if trading && JSON.stringify(trading) !== JSON.stringify(currentTrading)}
  <Notice>
    This run's bundle was traded by {describeTrading(trading)}. The Backtest section has other settings.
    <button onclick={() => restoreTrading(saved)}>Use the bundle's trading settings</button>
  </Notice>
{/if}
