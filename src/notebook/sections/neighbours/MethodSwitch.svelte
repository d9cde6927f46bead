<script lang="ts">
  import { METHOD_LABELS, METHOD_NAMES } from '../../../analysis/neighbours/names.ts';
  import { link } from './link.ts';
</script>

<div class="field" role="group" aria-label="Method">
  <span>Method</span>
  <div class="row">
    {#each METHOD_NAMES as name (name)}
      <button aria-pressed={link.method === name} onclick={() => (link.method = name)}>{METHOD_LABELS[name]}</button>
    {/each}
  </div>
</div>
