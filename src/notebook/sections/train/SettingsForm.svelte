<script lang="ts">
  import { DEFAULT_SETTINGS } from '../../../experiment/settings.ts';
  import { periodOf } from '../../../market/split.ts';
  import { readsSetting } from '../../../models/catalogue.ts';
  import { view } from '../../stores/view.svelte.ts';
  import NumberField from '../../widgets/NumberField.svelte';
  import SizeSelect from '../../widgets/SizeSelect.svelte';
  import Select from '../../widgets/Select.svelte';

  const CRAFT = {
    k: 'Tokens, k',
    w: 'Segment days, w',
    length: 'Sequence days, L',
    d: 'Hidden size, d',
    layers: 'Layers',
    heads: 'Heads',
    lambda: 'Movement weight, λ',
    tau: 'Temperature, τ',
  } as const;
  const RECIPE = {
    epochs: 'Epochs',
    learningRate: 'Learning rate',
    batchDays: 'Days in a batch',
    dropout: 'Dropout',
  } as const;
  const FRACTIONS = ['lambda', 'tau', 'learningRate', 'dropout'];

  const step = (name: string) => (FRACTIONS.includes(name) ? 'any' : 1);
  const entries = <Name extends string>(labels: Record<Name, string>) => Object.entries(labels) as [Name, string][];
</script>

<div class="controls">
  {#if readsSetting(view.settings.model, 'k')}
    {#each entries(CRAFT) as [name, label] (name)}<NumberField
        {label}
        step={step(name)}
        bind:value={view.settings[name]}
      />{/each}
  {:else}
    <SizeSelect />
    {#if readsSetting(view.settings.model, 'cell')}<Select
        label="Cell"
        options={[
          ['gru', 'GRU'],
          ['lstm', 'LSTM'],
        ]}
        bind:value={view.settings.cell}
      />{/if}
  {/if}
  {#each entries(RECIPE) as [name, label] (name)}
    <NumberField {label} step={step(name)} placeholder="recipe's" bind:value={view.settings[name]} />
  {/each}
  <NumberField label="Ensemble of" bind:value={view.settings.ensemble} />
  <NumberField label="First seed" bind:value={view.settings.seed} />
  <button onclick={() => (view.settings = { ...DEFAULT_SETTINGS, ...periodOf(view.settings) })}>
    Reset to defaults
  </button>
</div>
