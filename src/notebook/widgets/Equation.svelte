<script lang="ts">
  /** Each part stays on one line, and the parts wrap. They are ours: never pass users' text. */
  const { parts }: { parts: string[] } = $props();

  const typeset = (tex: string) => (element: HTMLElement) => {
    Promise.all([import('katex'), import('katex/dist/katex.min.css')]).then(([katex]) =>
      katex.render(`\\displaystyle ${tex}`, element),
    );
  };
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div class="scrolls" tabindex="0" role="group" aria-label="Equation">
  {#each parts as tex (tex)}<span {@attach typeset(tex)}></span>{/each}
</div>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    gap: 0.6rem 3rem;
    align-items: center;
    min-height: 3.9rem;
    padding: 0.3rem 0 0.3rem 1.2rem;
    border-left: 2px solid var(--rule);
    font-size: 0.92rem;
    white-space: nowrap;
  }
  @media (max-width: 600px) {
    div {
      padding-left: 0.7rem;
      font-size: 0.8rem;
    }
  }
</style>
