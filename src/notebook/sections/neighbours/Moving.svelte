<!-- The figures that follow the date slider. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Shown } from '../../stores/data.svelte.ts';
  import { Query } from '../../stores/query.svelte.ts';
  import { pickDay } from '../../stores/stocks.ts';
  import Figure from '../../widgets/Figure.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import Slider from '../../widgets/Slider.svelte';
  import { explore } from '../../stores/explore.ts';
  import { Approach, fewestDays, methodSettings } from './asked.svelte.ts';
  import { TIMELINE_HEIGHT, timelineChart } from './charts.ts';
  import { link } from './link.ts';
  import { mapChart, mapHeight } from './map-chart.ts';
  import MethodSwitch from './MethodSwitch.svelte';
  import Structure from './Structure.svelte';

  interface Props {
    shown: Shown;
    picked: number[];
    start: number;
    /** What comes between the timelines and the day's correlations. */
    children: Snippet;
  }
  const { shown, picked, start, children }: Props = $props();
  const { market, source } = $derived(shown);
  const { dates } = $derived(market);

  const PLAY = { days: 3, milliseconds: 70 };
  const least = $derived(Math.min(dates.length - 1, fewestDays() + 1 || 0));
  const day = $derived(link.mapDate ? pickDay(dates, link.mapDate, least) : start);
  let playing = $state(false);
  /** The day of the figures below the map, which are not redrawn while the slider moves. */
  let settledDay = $state<number>();

  const approach = new Approach();
  const map = new Query(() => {
    if (!approach.seen) return;
    const question = [source, methodSettings(), day] as const;
    return async () => ({ ...(await explore((explorer) => explorer.map(...question))), day: question[2] });
  });
  const timelines = new Query(() => {
    if (!approach.seen) return;
    const question = [source, methodSettings(), picked] as const;
    return () => explore((explorer) => explorer.timelines(...question));
  });

  $effect(() => {
    const next = day;
    const timer = playing ? undefined : setTimeout(() => (settledDay = next), 200);
    return () => clearTimeout(timer);
  });
  $effect(() => {
    if (!playing || map.busy) return;
    if (day === dates.length - 1) return void (playing = false);
    const timer = setTimeout(
      () => (link.mapDate = dates[Math.min(dates.length - 1, day + PLAY.days)]),
      PLAY.milliseconds,
    );
    return () => clearTimeout(timer);
  });

  function play() {
    if (!playing && day === dates.length - 1) link.mapDate = dates[least];
    playing = !playing;
  }
  function pauseOutOfView(element: HTMLElement) {
    const observer = new IntersectionObserver((entries) => (playing &&= entries.at(-1)!.isIntersecting));
    observer.observe(element);
    return () => observer.disconnect();
  }
  const frame = $derived(map.value);

  function find(input: HTMLInputElement, finished: boolean) {
    const typed = input.value.trim().toUpperCase();
    const matches = market.symbols.filter((symbol) => symbol.toUpperCase().startsWith(typed));
    const exact = matches.find((symbol) => symbol.toUpperCase() === typed);
    input.setAttribute('aria-invalid', String(!matches.length));
    if (typed && matches.length && (finished || matches.length === 1)) link.stockA = exact ?? matches[0];
  }
</script>

<div class="stack" {@attach approach.watch}>
  <div id="map" class="stack" {@attach pauseOutOfView}>
    <div class="controls">
      <button class="play" onclick={play}>{playing ? 'Hold' : 'Play'}</button>
      <Slider
        wide
        label="Map date"
        min={least}
        max={dates.length - 1}
        text={dates[day]}
        bind:value={() => day, (value) => (link.mapDate = dates[value])}
      />
      <MethodSwitch />
      <label class="field">
        <span>Find a stock</span>
        <input
          type="text"
          list="map-stocks"
          size="10"
          autocomplete="off"
          oninput={(event) => find(event.currentTarget, false)}
          onchange={(event) => find(event.currentTarget, true)}
        />
      </label>
      <datalist id="map-stocks">
        {#each market.symbols as symbol (symbol)}<option value={symbol}></option>{/each}
      </datalist>
    </div>
    <Problem of={map.problem ?? timelines.problem} />
    <Figure
      title="The market on {dates[frame?.day ?? day]}"
      height={mapHeight(market)}
      chart={frame && ((width) => mapChart(market, frame, picked, width))}
      onPick={({ customdata }) => (link.stockA = market.symbols[customdata as number])}
    >
      Each dot is a stock, and lines join your two to their five nearest. The map keeps neighbours close; long distances
      mean little. Click a dot to follow it.
      {#if !market.sectors}Colours are clusters found from the prices. A sector table in the Data section replaces them.{/if}
    </Figure>
  </div>

  <div class="columns">
    {#each picked as stock, index (index)}
      {const timeline = $derived(timelines.value?.[index])}
      <Figure
        title="Who was in {market.symbols[timeline?.stock ?? stock]}'s top five"
        height={TIMELINE_HEIGHT}
        chart={timeline && timelineChart(market, timeline, dates[settledDay ?? start])}
        onPick={({ x }) => (link.mapDate = String(x).slice(0, 10))}
      >
        Its most frequent neighbours. The dotted line is the map's date: click to move it.
      </Figure>
    {/each}
  </div>

  {@render children()}
  <Structure {shown} {picked} day={approach.seen ? settledDay : undefined} />
</div>

<style>
  .play {
    width: 4.5rem;
  }
</style>
