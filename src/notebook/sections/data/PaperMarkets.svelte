<script lang="ts">
  import { messageOf } from '../../../common/errors.ts';
  import { PAPER_MARKETS, recordLink, type PaperMarket } from '../../../market/zenodo/record.ts';
  import type { Progress } from '../../../market/zenodo/request.ts';
  import { data } from '../../stores/data.svelte.ts';
  import { library } from '../../stores/library.svelte.ts';
  import FileButton from '../../widgets/FileButton.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import { addFiles, choiceFor } from './add.ts';

  let download = $state.raw<{ market: PaperMarket; cancel: AbortController }>();
  let progress = $state.raw<Progress>();
  let failure = $state<string>();
  /** The market whose download failed last, and which the user may therefore have fetched by hand. */
  let missed = $state<PaperMarket>();

  const own = $derived(data.shown?.choice.data.startsWith('own:') ? library.find(data.shown.choice.data) : undefined);
  const markable = $derived.by(() => {
    if (!own || own.paperMarket || data.shown!.market.simulated) return;
    const named = (Object.keys(PAPER_MARKETS) as PaperMarket[]).find((market) => own.name.startsWith(market));
    const market = named ?? missed;
    return market && !library.paperFile(market) ? market : undefined;
  });

  function mark(paperMarket?: PaperMarket) {
    const credit =
      paperMarket && `${own!.name}, which you marked as the paper's ${PAPER_MARKETS[paperMarket]} file from Zenodo.`;
    library.save({ ...own!, paperMarket, credit });
    failure = undefined;
  }

  async function choose(market: PaperMarket) {
    const held = library.paperFile(market);
    failure = undefined;
    if (held) return data.open(choiceFor(held.id, `zenodo:${market}`));
    const cancel = new AbortController();
    [download, progress] = [{ market, cancel }, undefined];
    try {
      const { downloadMarket } = await import('../../../market/zenodo/index.ts');
      const {
        bytes,
        fileName: name,
        credit,
      } = await downloadMarket(market, { signal: cancel.signal, onProgress: (news) => (progress = news) });
      const id = `zenodo:${market}`;
      await data.open(choiceFor(id, id), {
        id,
        name,
        files: [new File([bytes], name)],
        options: {},
        credit,
      });
    } catch (error) {
      if (!cancel.signal.aborted) [failure, missed] = [messageOf(error), market];
    }
    download = undefined;
  }
</script>

<div class="cards" role="group" aria-label="The paper's markets">
  {#each Object.entries(PAPER_MARKETS) as [PaperMarket, string][] as [market, label] (market)}
    {const held = $derived(library.paperFile(market))}
    <button
      aria-pressed={!!held && held.id === data.shown?.choice.data}
      disabled={!!download}
      onclick={() => choose(market)}
    >
      {label}
      <span class="soft">{held ? "The paper's file" : "Download the paper's file"}</span>
    </button>
  {/each}
</div>

{#if download}
  <Notice>
    {#if progress?.phase === 'downloading'}
      <progress value={progress.bytes} max={progress.totalBytes} aria-label="Download"></progress>
      {(progress.bytes / 1e6).toFixed(1)} of {(progress.totalBytes / 1e6).toFixed(1)} MB of {progress.file}
    {:else if progress}
      {progress.reason}. Trying again in {progress.seconds} s.
    {:else}
      Asking Zenodo for {PAPER_MARKETS[download.market]}…
    {/if}
    <button onclick={() => download?.cancel.abort()}>Cancel</button>
  </Notice>
{:else if failure}
  <Notice kind="error">
    {failure}
    <a href={recordLink()} target="_blank" rel="noreferrer">Open the record on Zenodo</a>
    <FileButton label="Choose or drop the file" onFiles={(files) => ((failure = undefined), addFiles(files))} />
  </Notice>
{/if}
{#if markable}
  <div class="row soft">
    If you fetched {own!.name} from the paper's Zenodo record, claims can be judged on it as the paper's own prices.
    <button onclick={() => mark(markable)}>Mark as the paper's {PAPER_MARKETS[markable]} file</button>
  </div>
{:else if own?.paperMarket}
  <div class="row soft">
    You marked {own.name} as the paper's file. It was not checked against Zenodo's checksum.
    <button onclick={() => mark()}>Remove the mark</button>
  </div>
{/if}

<style>
  .cards {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(9.5rem, 1fr));
    gap: 0.6rem;
  }
  button:has(span) {
    display: grid;
    padding: 0.55rem 0.8rem;
    font-weight: 600;
    text-align: left;
  }
  span {
    font-size: 0.76rem;
    font-weight: 400;
  }
</style>
