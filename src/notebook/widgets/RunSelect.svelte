<script lang="ts">
  import { runs } from '../stores/runs.svelte.ts';
  import { view } from '../stores/view.svelte.ts';
  import Select from './Select.svelte';

  const options = $derived(
    runs.listed.map(({ id, name, run }) => [id, `${runs.pricesAndMethod(run)}: ${name}`] as const),
  );
</script>

<Select label="Saved run" {options} bind:value={() => runs.shown?.id ?? '', (id) => (view.page.run = id)} />
