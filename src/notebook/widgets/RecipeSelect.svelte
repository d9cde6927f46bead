<script lang="ts">
  import { view } from '../stores/view.svelte.ts';
  import Select from './Select.svelte';

  const RECIPES = Object.entries({ fast: 'Fast', paper: "The paper's" });
</script>

<Select label="Recipe" options={RECIPES} bind:value={view.settings.recipe} />
