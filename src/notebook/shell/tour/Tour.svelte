<script lang="ts">
  import { data } from '../../stores/data.svelte.ts';
  import { notifyOf } from '../../stores/notices.svelte.ts';
  import { runs } from '../../stores/runs.svelte.ts';
  import { STEPS } from './steps.ts';

  let index = $state<number>();
  /** The card keeps clear of a figure in the right-hand column. */
  let isLeft = $state(false);
  let opener: HTMLElement;
  const step = $derived(index === undefined ? undefined : STEPS[index]);

  function show(next: number) {
    index = next >= 0 && next < STEPS.length ? next : undefined;
    if (index === undefined) opener.focus({ preventScroll: true });
    else STEPS[index].begin?.().catch(notifyOf);
  }

  $effect(() => {
    if (!step) return;
    void runs.all; // a run that ends brings its figures onto the page
    let target: HTMLElement | null;
    const frame = requestAnimationFrame(() => {
      target = document.getElementById(step.target);
      if (!target?.offsetHeight) target = document.getElementById(step.section);
      target?.classList.add('toured');
      target?.scrollIntoView();
      isLeft = !!target && target.getBoundingClientRect().left > innerWidth / 2;
    });
    return () => {
      cancelAnimationFrame(frame);
      target?.classList.remove('toured');
    };
  });

  // A presenter's remote sends Page Up and Page Down. Arrows are left to any control that has the focus.
  function onkeydown(event: KeyboardEvent) {
    if (index === undefined || event.altKey || event.metaKey) return;
    const arrows: Record<string, number> = (event.target as Element).matches('input, select')
      ? {}
      : { ArrowRight: index + 1, ArrowLeft: Math.max(0, index - 1) };
    const keys: typeof arrows = { PageDown: index + 1, PageUp: Math.max(0, index - 1), Escape: -1, ...arrows };
    const next = keys[event.key];
    if (next === undefined) return;
    event.preventDefault();
    show(next);
  }
</script>

<svelte:window {onkeydown} />

<div><button bind:this={opener} disabled={!data.shown} onclick={() => show(0)}>Take the tour</button></div>

{#if step && index !== undefined}
  <div
    class={['card', { left: isLeft }]}
    role="dialog"
    aria-label="Tour"
    tabindex="-1"
    {@attach (card) => card.focus({ preventScroll: true })}
  >
    <div aria-live="polite">
      <b>{step.title}</b>
      <p>{step.text}</p>
    </div>
    <div class="row">
      <span class="soft">{index + 1} of {STEPS.length} · ← → Esc</span>
      <button disabled={index === 0} onclick={() => show(index! - 1)}>Back</button>
      <button class="primary" onclick={() => show(index! + 1)}>{index === STEPS.length - 1 ? 'Finish' : 'Next'}</button>
      <button onclick={() => show(-1)}>Close</button>
    </div>
  </div>
{/if}

<style>
  .card {
    position: fixed;
    right: 1rem;
    bottom: 1rem;
    z-index: 10;
    display: grid;
    gap: 0.7rem;
    width: min(30rem, 100vw - 2rem);
    padding: 1rem 1.2rem;
    border: 1px solid var(--edge);
    border-radius: 10px;
    background: var(--field);
    box-shadow: 0 8px 30px #0004;
    outline: none;
  }
  .left {
    right: auto;
    left: 1rem;
  }
  b {
    font: 700 1.25rem var(--serif);
  }
  .soft {
    margin-right: auto;
    font-size: 0.78rem;
  }
</style>
