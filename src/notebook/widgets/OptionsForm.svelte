<!-- Fields for settings and reading options, by name. Nothing changes until the form is submitted. -->
<script lang="ts">
  import { SettingsSchema } from '../../experiment/settings.ts';
  import type { ReadOptions } from '../../market/read/index.ts';
  import { data } from '../stores/data.svelte.ts';
  import { view } from '../stores/view.svelte.ts';
  import DateField from './DateField.svelte';
  import NumberField from './NumberField.svelte';
  import { READ_FIELDS, settingField, symbolsIn } from './option-fields.ts';
  import Select from './Select.svelte';

  interface Props {
    names: string[];
    action?: string;
    values?: ReadOptions;
    retry?: (changes: ReadOptions) => unknown;
  }
  const { names, action = 'Apply', values, retry }: Props = $props();

  const isSetting = (name: string) => name in SettingsSchema.entries;
  const fields = $derived(
    names.flatMap((name) => {
      const field = isSetting(name) ? settingField(name) : (retry ?? data.shown?.dataset) && READ_FIELDS[name];
      return field ? [{ name, ...field }] : [];
    }),
  );
  const current: Record<string, unknown> = $derived({ ...view.settings, ...(retry ? values : data.shown?.choice) });
  let edits = $state<Record<string, unknown>>({});

  const get = <Value,>(name: string) => (name in edits ? edits : current)[name] as Value;
  const set = (name: string, value: unknown) => (edits[name] = value === '' ? undefined : value);

  function submit(event: Event) {
    event.preventDefault();
    const changes: Record<string, unknown> = {};
    for (const { name, type } of fields.filter(({ name }) => name in edits)) {
      const value = type === 'symbols' ? symbolsIn(get(name), data.shown?.market.symbols) : get(name);
      Object.assign(isSetting(name) ? view.settings : changes, { [name]: value });
    }
    edits = {};
    if (Object.keys(changes).length) (retry ?? ((options) => data.amend(options)))(changes);
  }
</script>

{#if fields.length}
  <form class="controls" novalidate onsubmit={submit}>
    {#each fields as { name, label, type, placeholder, choices } (name)}
      {#if choices}
        <Select {label} options={choices} bind:value={() => get<string>(name) ?? '', (value) => set(name, value)} />
      {:else if type === 'date'}
        <DateField
          {label}
          optional={!isSetting(name)}
          bind:value={() => get<string>(name), (value) => set(name, value)}
        />
      {:else if type === 'number'}
        <NumberField
          {label}
          {placeholder}
          step="any"
          bind:value={() => get<number>(name), (value) => set(name, value)}
        />
      {:else}
        <label class="field">
          <span>{label}</span>
          <input
            type="text"
            {placeholder}
            bind:value={() => [get(name) ?? []].flat().join(', '), (value) => set(name, value)}
          />
        </label>
      {/if}
    {/each}
    <button>{action}</button>
  </form>
{/if}
