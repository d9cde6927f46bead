<script lang="ts">
  import { SECTIONS } from './sections.ts';
  import { goTo } from '../stores/navigation.ts';
  import { data } from '../stores/data.svelte.ts';
  import { currentLink } from '../stores/link.svelte.ts';
  import { notifyOf } from '../stores/notices.svelte.ts';
  import { queue } from '../jobs/queue.svelte.ts';
  import { theme } from '../stores/theme.svelte.ts';
  import { view } from '../stores/view.svelte.ts';

  /** A section that is asked for before the first market has opened is not on the page yet. */
  let asked = $state<string>();
  $effect(() => {
    if (!asked || !data.shown) return;
    goTo(asked);
    asked = undefined;
  });

  const link = $derived(currentLink());
  let copied = $state<string>();
  async function copyLink() {
    await navigator.clipboard.writeText(new URL(link, location.href).href);
    copied = link;
  }

  function follow() {
    const passed = SECTIONS.filter(
      ({ id }) => (document.getElementById(id)?.getBoundingClientRect().top ?? Infinity) < innerHeight / 3,
    );
    if (data.shown) view.page.at = passed.at(-1)?.id;
  }

  const keepInView = (link: HTMLElement) => link.closest('ol')!.scrollTo({ left: link.offsetLeft - 60 });
</script>

<svelte:window onscroll={follow} />

<nav aria-label="Outline">
  <ol>
    {#each SECTIONS as { id, title }, index (id)}
      <li>
        <a
          href="#at={id}"
          aria-current={view.page.at === id ? 'location' : undefined}
          onclick={(event) => (event.preventDefault(), (asked = id))}
          {@attach view.page.at === id && keepInView}
        >
          <span>{index + 1}</span>{title}
        </a>
      </li>
    {/each}
  </ol>
  <div class="status soft">
    {#if data.shown}<p>{data.shown.label}</p>{/if}
    {#if queue.active.length}<p>{queue.active.length} in the queue{queue.paused ? ', paused' : ''}</p>{/if}
  </div>
  <button class="quiet copy" onclick={() => copyLink().catch(notifyOf)}>
    {copied === link ? 'Link copied' : 'Copy the link'}
  </button>
  <button class="quiet" onclick={theme.toggle}>{theme.dark ? 'Light' : 'Dark'} theme</button>
</nav>

<style>
  nav {
    position: sticky;
    top: 0;
    z-index: 5;
    max-height: 100vh;
    padding: 2rem 0 1rem;
    overflow-y: auto;
    background: var(--paper);
  }
  ol {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  a {
    display: block;
    padding: 0.3rem 0.6rem;
    border-left: 2px solid var(--rule);
    color: var(--soft);
    font-size: 0.875rem;
    outline-offset: -2px;
    text-decoration: none;
    white-space: nowrap;
  }
  a:hover,
  a[aria-current] {
    border-color: var(--accent);
    color: var(--accent);
  }
  span {
    display: inline-block;
    min-width: 1.4rem;
  }
  button {
    display: block;
  }
  .status {
    margin: 1.2rem 0 0.4rem 0.4rem;
    font-size: 0.78rem;
  }
  @media (max-width: 900px) {
    nav {
      display: flex;
      align-items: center;
      margin: 0 -1rem;
      padding: 0 0.5rem;
      border-bottom: 1px solid var(--rule);
      white-space: nowrap;
    }
    ol {
      display: flex;
      overflow-x: auto;
      scrollbar-width: none;
    }
    a {
      padding: 0.7rem 0.6rem;
      border: 0;
    }
    span,
    .copy,
    .status {
      display: none;
    }
  }
</style>
