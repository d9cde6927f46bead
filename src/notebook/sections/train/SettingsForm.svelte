<script lang="ts">
  import { DEFAULT_SETTINGS } from '../../../experiment/settings.ts';
  import { periodOf } from '../../../market/split.ts';
  import { modelOf } from '../../../models/catalogue.ts';
  import { WARM_UP_SETTINGS, type Setting } from '../../../models/settings.ts';
  import { view } from '../../stores/view.svelte.ts';
  import SettingField from './SettingField.svelte';

  const values: Record<string, unknown> = $derived(view.settings);
  const declared: Record<string, Setting> = $derived({ ...modelOf(view.settings.model).settings, ...WARM_UP_SETTINGS });
  const ignored = $derived(modelOf(view.settings.model).ignores?.(view.settings) ?? []);
  /** The recipe is chosen beside the model. The Seeds control counts up from the seed. */
  const fields = $derived(
    Object.entries(declared)
      .filter(([name]) => name !== 'recipe' && !ignored.includes(name))
      .map(([name, setting]) => ({ name, setting: name === 'seed' ? { ...setting, label: 'First seed' } : setting })),
  );
</script>

<div class="controls">
  {#each fields as { name, setting } (name)}<SettingField {setting} bind:value={values[name]} />{/each}
  <button onclick={() => (view.settings = { ...DEFAULT_SETTINGS, ...periodOf(view.settings) })}>
    Reset to defaults
  </button>
</div>
