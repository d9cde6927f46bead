<script lang="ts">
  import { data, type Shown } from '../../stores/data.svelte.ts';
  import { library } from '../../stores/library.svelte.ts';
  import { defaultChoice } from '../../../services/data-choice.ts';
  import DateField from '../../widgets/DateField.svelte';
  import FileButton from '../../widgets/FileButton.svelte';
  import { copyOf } from './add.ts';

  const { shown }: { shown: Shown } = $props();
  const dataset = $derived(shown.dataset!);

  let stocks = $derived(shown.choice.stocks?.join(', ') ?? '');
  let exclude = $derived(shown.choice.exclude?.join(', ') ?? '');
  let from = $derived(shown.choice.from);
  let to = $derived(shown.choice.to);

  function listOf(text: string) {
    const symbols = text
      .split(/[,;\t\n]/)
      .map((part) => part.trim())
      .flatMap((part) => (shown.market.symbols.includes(part) ? part : part.split(/\s+/)));
    return symbols.some(Boolean) ? symbols.filter(Boolean) : undefined;
  }

  function filter(event: Event) {
    event.preventDefault();
    data.open({ ...shown.choice, stocks: listOf(stocks), exclude: listOf(exclude), from, to });
  }

  async function forget() {
    const { id, name } = dataset;
    if (confirm(`Remove ${name} from this browser? Runs made on it are kept.`) && (await data.open(defaultChoice())))
      library.remove(id);
  }
</script>

<form class="controls" onsubmit={filter}>
  <label class="field">
    <span>Keep only these stocks</span><input type="text" placeholder="all" bind:value={stocks} />
  </label>
  <label class="field"><span>Leave these out</span><input type="text" placeholder="none" bind:value={exclude} /></label>
  <DateField label="Prices from" optional bind:value={from} />
  <DateField label="Prices to" optional bind:value={to} />
  <button>Apply filters</button>
</form>
<div class="row">
  {#each [['sectors', 'sector table'], ['index', 'index series']] as const as [option, label] (option)}
    {#if dataset.options[option]}
      <button onclick={() => data.amend({ [option]: undefined })}>Remove the {label}</button>
    {:else}
      <FileButton
        label="Add {option === 'index' ? 'an' : 'a'} {label}…"
        onFiles={async ([file]) => data.amend({ [option]: await copyOf(file) })}
      />
    {/if}
  {/each}
  {#if Object.keys(dataset.options).some((option) => option !== 'sectors' && option !== 'index')}
    <button
      onclick={() =>
        data.open(shown.choice, {
          ...dataset,
          revision: Date.now(),
          options: { sectors: dataset.options.sectors, index: dataset.options.index },
        })}
    >
      Ask again how to read it
    </button>
  {/if}
  {#if dataset.files}<button onclick={forget}>Remove from this browser</button>{/if}
</div>
<p class="soft">
  A sector table has the columns symbol and sector, and colours the map. An index has date and close, and feeds MASTER
  and MATCC.
</p>
