<script lang="ts">
  import { periodOf, regimeOf, REGIMES, type Regime } from '../../../market/split.ts';
  import { view } from '../../stores/view.svelte.ts';
  import DateField from '../../widgets/DateField.svelte';
  import NumberField from '../../widgets/NumberField.svelte';
  import Select from '../../widgets/Select.svelte';

  const regime = $derived(regimeOf(view.settings));
  const options = $derived([
    ...Object.entries(REGIMES).map(([name, { label }]) => [name, label] as const),
    ...(regime ? [] : [['own', 'Your own dates'] as const]),
  ]);
</script>

<Select
  label="Regime"
  {options}
  bind:value={() => regime ?? 'own', (name) => Object.assign(view.settings, periodOf(REGIMES[name as Regime]))}
/>
<DateField label="Test from" bind:value={view.settings.testFrom} />
<DateField label="Test to" bind:value={view.settings.testTo} />
<NumberField label="Validation months" bind:value={view.settings.validationMonths} />
