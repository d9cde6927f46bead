<script lang="ts">
  import { untrack } from 'svelte';
  import { addFiles, filesOfDrop } from '../sections/data/add.ts';
  import Outline from './Outline.svelte';
  import Section from './Section.svelte';
  import { SECTIONS } from './sections.ts';
  import { goTo } from '../stores/navigation.ts';
  import { data } from '../stores/data.svelte.ts';
  import { applyLink, currentLink } from '../stores/link.svelte.ts';
  import { defaultChoice } from '../../services/data-choice.ts';
  import { notices, notifyOf } from '../stores/notices.svelte.ts';
  import { pool } from '../jobs/pool.svelte.ts';
  import { queue } from '../jobs/queue.svelte.ts';
  import { theme } from '../stores/theme.svelte.ts';
  import { view } from '../stores/view.svelte.ts';
  import Tour from './tour/Tour.svelte';
  import Notice from '../widgets/Notice.svelte';

  let linkOpened = $state(false);

  async function openLink() {
    if (!applyLink(location.hash) && data.shown) return history.replaceState(null, '', currentLink());
    linkOpened = false;
    const [choice, { at }] = [view.data, view.page];
    if (await data.open(choice)) {
      if (at) await goTo(at);
    } else if (!data.shown && data.failed) {
      // The link keeps its data, and the message stays, so that the missing files can still be dropped.
      const { problem, question, failed } = data;
      if (await data.open(defaultChoice())) {
        Object.assign(data, { problem, question, failed });
        view.data = choice;
      }
    } else if (data.failed) await goTo('data');
    linkOpened = true;
  }
  openLink();

  $effect(() => {
    const link = currentLink();
    if (!linkOpened) return;
    const timer = setTimeout(() => history.replaceState(null, '', link), 150);
    return () => clearTimeout(timer);
  });

  $effect(() => {
    document.documentElement.dataset.theme = theme.dark ? 'dark' : 'light';
  });

  // The first chart comes before the backend's self-check.
  const started = $derived(!!data.shown);
  $effect(() => {
    const { backend } = view.page;
    if (started) untrack(() => pool.choose(backend));
  });

  const working = $derived(queue.active.length > 0 && !queue.paused);
  let visible = $state(true);
  $effect(() => {
    if (!working || !visible) return;
    const lock = navigator.wakeLock?.request().catch(() => undefined);
    return () => lock?.then((held) => held?.release());
  });

  function drop(event: DragEvent) {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    if (event.type === 'drop') filesOfDrop(event.dataTransfer).then(addFiles).then(goTo, notifyOf);
  }
</script>

<svelte:window onhashchange={openLink} ondragover={drop} ondrop={drop} />
<svelte:document onvisibilitychange={() => (visible = !document.hidden)} />

<div class="page">
  <Outline />
  <main>
    <header class="stack">
      <div class="row">
        <h1>CRAFT Lab</h1>
        <Tour />
      </div>
      <p class="lead">
        CRAFT predicts whether each stock will close higher tomorrow. This notebook runs every stage of it in your
        browser, on the paper's prices or your own, and tells you when it does not work.
      </p>
      <p class="soft">
        The method is from Soun, Lee and Kang (2026),
        <a href="https://doi.org/10.1371/journal.pone.0345252">
          Accurate stock movement prediction via centroid-based randomness smoothing
        </a>, PLoS One. This is research, not investment advice.
      </p>
    </header>

    {#each SECTIONS as { id, title, content: Content, perMarket }, index (id)}
      {#if data.shown || index === 0}
        <Section {id} {title} number={index + 1}>
          {#key perMarket && data.shown?.source.key}<Content />{/key}
        </Section>
      {/if}
    {/each}
  </main>
</div>

<aside class="stack" aria-label="Messages">
  {#each notices as message, index (message)}
    <Notice kind="error">{message} <button onclick={() => notices.splice(index, 1)}>Dismiss</button></Notice>
  {/each}
</aside>

<style>
  .page {
    display: grid;
    grid-template-columns: 12rem minmax(0, 1fr);
    gap: 2.5rem;
    align-items: start;
    max-width: 84rem;
    margin: 0 auto;
    padding: 0 2rem;
  }
  main {
    padding: 1.5rem 0 40vh;
  }
  h1 {
    margin: 0 auto 0 0;
    font-size: 2.4rem;
  }
  header {
    gap: 0.5rem;
  }
  header p {
    max-width: none;
  }
  .lead {
    font: 1.2rem/1.4 var(--serif);
  }
  aside {
    position: fixed;
    top: 3.2rem;
    right: 1rem;
    z-index: 20;
    max-width: min(34rem, 100vw - 2rem);
    filter: drop-shadow(0 4px 12px #0003);
  }
  @media (max-width: 900px) {
    .page {
      display: block;
      padding: 0 1rem;
    }
    main {
      padding-top: 1.5rem;
    }
  }
</style>
