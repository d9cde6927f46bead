<script lang="ts">
  import type { PlotDatum } from 'plotly.js';
  import type { Snippet } from 'svelte';
  import { toCsv } from '../../common/csv.ts';
  import { tableOf, type Chart } from '../charts/chart.ts';
  import { DEFAULT_HEIGHT, draw, erase, imageOf, inTurn } from '../charts/draw.ts';
  import { theme } from '../stores/theme.svelte.ts';
  import Captioned from './Captioned.svelte';
  import { saveCsv, saveFile } from '../stores/save-file.ts';

  interface Props {
    title: string;
    /** Undefined while it is being computed. A function is given the width. */
    chart: Chart | ((width: number) => Chart) | undefined;
    /** The room to keep for it until then. */
    height?: number;
    source?: string;
    id?: string;
    onPick?: (point: PlotDatum) => void;
    /** Follows a drag, from 0 at the left of the plot to 1 at its right. */
    onScrub?: (fraction: number) => void;
    children?: Snippet;
  }
  const { title, chart, height = DEFAULT_HEIGHT, source, id, onPick, onScrub, children }: Props = $props();

  let element: HTMLElement;
  let width = $state(0);
  let near = $state(false);
  let drawn = $state.raw<{ chart: Chart; width: number; dark: boolean }>();
  let queued = false;
  const sized = $derived(typeof chart === 'function' ? chart(width || 800) : chart);

  $effect(() => {
    const observer = new IntersectionObserver((entries) => (near = entries.at(-1)!.isIntersecting), {
      rootMargin: '400px',
    });
    observer.observe(element);
    const plot = element;
    return () => {
      observer.disconnect();
      near = false;
      inTurn(() => erase(plot));
    };
  });

  // Once drawn, a chart that is far from view waits until it comes near again.
  $effect(() => {
    if (
      !near ||
      !sized ||
      !width ||
      (drawn?.chart === sized && drawn.width === width && drawn.dark === theme.dark) ||
      queued
    )
      return;
    queued = true;
    inTurn(async () => {
      queued = false;
      if (!near || !sized) return;
      const next = { chart: sized, width, dark: theme.dark };
      const plot = await draw(element, next.chart, next.width, next.dark);
      if (!drawn) plot.on('plotly_click', ({ points }) => onPick?.(points[0]));
      drawn = next;
    });
  });

  function scrub(event: PointerEvent) {
    const area = element.querySelector('.nsewdrag')?.getBoundingClientRect();
    if (!onScrub || !area || !event.buttons) return;
    if (event.type === 'pointerdown') element.setPointerCapture(event.pointerId);
    onScrub(Math.max(0, Math.min(1, (event.clientX - area.left) / area.width)));
  }

  const image = (format: 'svg' | 'png') => async (heading: string) => {
    const wide = Math.max(width, 720);
    const url = await imageOf(typeof chart === 'function' ? chart(wide) : chart!, heading, format, wide);
    saveFile(heading, `.${format}`, await (await fetch(url)).blob());
  };
  const csv = (heading: string) => {
    const { header, rows } = tableOf(sized!);
    saveCsv(heading, toCsv(header, rows));
  };
</script>

<Captioned
  {title}
  {source}
  {id}
  exports={chart ? { SVG: image('svg'), PNG: image('png'), CSV: csv } : {}}
  caption={children}
>
  <div
    class={['frame', { waiting: !chart }]}
    bind:clientWidth={width}
    style:height="{sized?.height ?? (sized ? DEFAULT_HEIGHT : height)}px"
  >
    <div
      bind:this={element}
      class={{ scrubs: onScrub }}
      role="img"
      aria-label={title}
      onpointerdown={scrub}
      onpointermove={scrub}
    ></div>
  </div>
</Captioned>

<style>
  .frame {
    overflow: clip;
  }
  .waiting {
    border-radius: 6px;
    background: var(--panel);
  }
  .waiting > div {
    visibility: hidden;
  }
  .scrubs,
  .scrubs :global(.nsewdrag) {
    cursor: ew-resize !important;
    touch-action: pan-y;
    user-select: none;
  }
</style>
