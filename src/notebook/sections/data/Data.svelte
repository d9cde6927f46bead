<script lang="ts">
  import { marketAsRead } from '../../../market/clean/index.ts';
  import { cleanTable } from '../../../market/export.ts';
  import type { Market } from '../../../market/market.ts';
  import { optionsOf } from '../../../services/dataset.ts';
  import { data } from '../../stores/data.svelte.ts';
  import { library } from '../../stores/library.svelte.ts';
  import Equation from '../../widgets/Equation.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import { saveCsv } from '../../stores/save-file.ts';
  import Overview from './Overview.svelte';
  import Refine from './Refine.svelte';
  import Report from './Report.svelte';
  import Sources from './Sources.svelte';

  async function exportTable(market: Market) {
    const pieces = [];
    for (const piece of cleanTable(marketAsRead(market))) {
      if (pieces.push(piece) % 16 === 0) await new Promise((next) => setTimeout(next));
    }
    saveCsv(`${market.name} clean`, pieces);
  }
</script>

<div class="intro">
  <p>
    At each close the task is to give, for every stock, the probability that the next close is higher. An unchanged
    price counts as down. Choose one of the paper's markets, the simulated one, or your own daily prices.
  </p>
  <Equation parts={[String.raw`\hat y_{i,t} = P\left(p_{i,t+1} > p_{i,t} \mid \text{prices up to day } t\right)`]} />
</div>
<Sources />

{#if data.shown}
  {const { market, report, choice, hash } = $derived(data.shown)}
  {const dataset = $derived(library.find(choice.data))}
  {#if report?.warnings.length}
    <Notice kind="warning">
      <div>
        {#each report.warnings as warning (warning)}<p>{warning}</p>{/each}
      </div>
    </Notice>
  {/if}
  {#if dataset && optionsOf(dataset, choice)?.forEveryFile && market.symbols.length > 1}
    <Notice kind="warning">
      An earlier release applied your answers about these prices to every file. If there are several files and they are
      laid out differently, press "Ask again how to read it", under "Filters, sectors and index".
    </Notice>
  {/if}
  {#if market.cleaned}
    <Notice>
      <div>
        {#each market.cleaned.notes as note (note)}<p>{note}</p>{/each}
      </div>
    </Notice>
  {/if}
  <Overview shown={data.shown} />
  {#if report}
    <details>
      <summary>What was read</summary>
      <Report {report} />
    </details>
    <details>
      <summary>Filters, sectors and index</summary>
      <div class="stack"><Refine shown={data.shown} /></div>
    </details>
  {/if}
  <div class="row soft">
    <span>
      Source: {dataset ? (dataset.credit ?? `${dataset.name}.`) : 'the built-in simulator.'}
      SHA-256 of the prices: <code title={hash}>{hash.slice(0, 16)}</code>
    </span>
    <button onclick={() => exportTable(market)}>Export the clean table</button>
  </div>
{/if}

<style>
  .intro {
    display: flex;
    flex-wrap: wrap;
    gap: 1rem 2rem;
    align-items: center;
  }
  .intro > p {
    flex: 1 1 26rem;
  }
</style>
