<!-- The control for one setting that a model declares, chosen by the type of its value. -->
<script lang="ts">
  import * as v from 'valibot';
  import { choicesOf, type Setting } from '../../../models/settings.ts';
  import NumberField from '../../widgets/NumberField.svelte';
  import Select from '../../widgets/Select.svelte';

  let { setting, value = $bindable() }: { setting: Setting; value: unknown } = $props();
  const { label, help, wrapped } = $derived(setting);
  const choices = $derived(choicesOf(setting));
  const set = (typed: unknown) => (value = typed);
</script>

<div title="{label}: {help}">
  {#if choices}
    <Select {label} options={choices} bind:value={() => value as string, set} />
  {:else if wrapped.type === 'number'}
    <NumberField
      {label}
      step={v.is(setting, 0.5) ? 'any' : 1}
      placeholder={setting.default === undefined ? 'auto' : undefined}
      bind:value={() => value as number | undefined, set}
    />
  {:else}
    <label class="field">
      <span>{label}</span>
      {#if wrapped.type === 'boolean'}
        <input type="checkbox" bind:checked={() => !!value, set} />
      {:else if wrapped.type === 'array'}
        <textarea
          cols="48"
          spellcheck="false"
          placeholder="one on each line"
          value={(value as string[] | undefined)?.join('\n')}
          onchange={({ currentTarget }) => set(currentTarget.value.match(/\S.*/g) ?? undefined)}></textarea>
      {:else}
        <input type="text" size="48" spellcheck="false" bind:value={() => value ?? '', set} />
      {/if}
    </label>
  {/if}
</div>
