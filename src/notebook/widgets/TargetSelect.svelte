<script lang="ts">
  import { TARGET_NAMES, TARGETS } from '../../targets/target.ts';
  import { view } from '../stores/view.svelte.ts';
  import NumberField from './NumberField.svelte';
  import Select from './Select.svelte';

  const OPTIONS = TARGET_NAMES.map((name) => [name, TARGETS[name].label] as const);
</script>

<Select label="Target" options={OPTIONS} bind:value={view.settings.target} />
<NumberField label="Horizon, days" bind:value={view.settings.horizon} />
