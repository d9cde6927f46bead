<script lang="ts">
  import { runs } from '../stores/runs.svelte.ts';
  import { view } from '../stores/view.svelte.ts';
  import Select from './Select.svelte';

  const options = $derived(
    runs.listed.map(({ id, name, run }) => {
      const method = runs.methodNote(run) ? ' (earlier method)' : '';
      return [id, `${runs.pricesLabel(run)}: ${name}${method}`] as const;
    }),
  );
</script>

<Select label="Saved run" {options} bind:value={() => runs.shown?.id ?? '', (id) => (view.page.run = id)} />
