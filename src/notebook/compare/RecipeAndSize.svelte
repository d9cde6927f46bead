<script lang="ts">
  import { view } from '../state/view.svelte.ts';
  import Select from '../widgets/Select.svelte';
</script>

<Select
  label="Recipe"
  options={[
    ['fast', 'Fast'],
    ['paper', "The paper's"],
  ]}
  bind:value={view.settings.recipe}
/>
<Select
  label="Competitors' size"
  options={[
    ['light', 'Light'],
    ['upstream', 'Upstream'],
  ]}
  bind:value={view.settings.size}
/>
