<script lang="ts">
  import { view } from '../stores/view.svelte.ts';
  import Select from './Select.svelte';

  const SIZES = Object.entries({ light: 'Light', upstream: 'Upstream' });
</script>

<Select label="Competitors' size" options={SIZES} bind:value={view.settings.size} />
