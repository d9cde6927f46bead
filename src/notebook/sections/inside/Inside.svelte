<script lang="ts">
  import { askForPrices, isMadeOn } from '../../../experiment/key.ts';
  import { modelOf } from '../../../models/catalogue.ts';
  import { data } from '../../stores/data.svelte.ts';
  import { runs } from '../../stores/runs.svelte.ts';
  import { showOnOwnPrices } from '../../stores/restore.ts';
  import RunHeading from '../../widgets/RunHeading.svelte';
  import Equation from '../../widgets/Equation.svelte';
  import NeedsRun from '../../widgets/NeedsRun.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import Prediction from './Prediction.svelte';

  const saved = $derived(runs.shown);
</script>

<p>
  Pick a stock and a test day, and follow one prediction through the network. Everything here is recomputed from the
  run's own codebook and weights. Attention shows where the network looks, which need not be why it decides.
</p>
<Equation
  parts={[
    String.raw`\operatorname{Attention}(Q, K, V) = \operatorname{softmax}\left(\frac{Q K^\top}{\sqrt{d / \text{heads}}}\right) V`,
  ]}
/>

{#if !saved}
  <NeedsRun />
{:else}
  <RunHeading {saved} />
  {#if !modelOf(saved.run.settings.model).inspectable}
    <Notice>Only CRAFT and its ablations can be inspected here. Pick one of those among the saved runs.</Notice>
  {:else if !isMadeOn(saved.run, data.shown)}
    <Notice>
      {askForPrices(saved.run)}
      <button onclick={() => showOnOwnPrices(saved)}>Open them</button>
    </Notice>
  {:else}
    {#key saved.run}<Prediction {saved} shown={data.shown!} />{/key}
  {/if}
{/if}
