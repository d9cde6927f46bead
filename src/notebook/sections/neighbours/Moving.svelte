<!-- The figures that follow the date slider. -->
<script lang="ts">
  import { fixed } from '../../../common/format.ts';
  import type { StockMap } from '../../../analysis/neighbours/map.ts';
  import type { Shown } from '../../stores/data.svelte.ts';
  import { Query } from '../../stores/query.svelte.ts';
  import { pickDay } from '../../stores/stocks.ts';
  import { view } from '../../stores/view.svelte.ts';
  import Figure from '../../widgets/Figure.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import Slider from '../../widgets/Slider.svelte';
  import { explore } from '../../stores/explore.ts';
  import { embeddingSettings } from './asked.ts';
  import { effectiveChart, heatChart, MAP_HEIGHT, mapChart, spectrumChart, timelineChart } from './charts.ts';
  import { link } from './link.ts';

  const { shown, picked, start }: { shown: Shown; picked: number[]; start: number } = $props();
  const { market, source } = $derived(shown);
  const { dates } = $derived(market);

  const PLAY = { days: 3, milliseconds: 70 };
  const TIMELINE_ROWS = 14;
  const least = $derived(Math.min(dates.length - 1, view.settings.window + 1 || 0));
  const day = $derived(link.mapDate ? pickDay(dates, link.mapDate, least) : start);
  let playing = $state(false);
  /** The day of the figures below the map, which are not redrawn while the slider moves. */
  let settledDay = $state<number>();

  let previous: StockMap | undefined;
  const map = new Query(() => {
    const question = [source, embeddingSettings(), picked, day] as const;
    return async () => {
      const frame = await explore((explorer) => explorer.map(...question, previous));
      previous = frame;
      return frame;
    };
  });
  const structure = new Query(() => {
    if (settledDay === undefined) return;
    const question = [source, embeddingSettings(), picked, settledDay] as const;
    return async () => {
      const found = await explore((explorer) => explorer.structure(...question));
      return found && { ...found, ...question[1], date: dates[question[3]] };
    };
  });
  const effective = new Query(() => {
    if (settledDay === undefined) return;
    const question = [source, { ...embeddingSettings(), tau: view.settings.tau }, settledDay] as const;
    return () => explore((explorer) => explorer.effective(...question));
  });
  const timelines = new Query(() => {
    const [settings, stocks] = [embeddingSettings(), picked];
    return () =>
      Promise.all(
        stocks.map(async (stock) => ({
          stock,
          ...(await explore((explorer) => explorer.timeline(source, settings, stock, TIMELINE_ROWS))),
        })),
      );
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
  const found = $derived(structure.value);
</script>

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
  </div>
  <Problem of={map.problem ?? timelines.problem} />
  <Figure
    title="The market on {dates[frame?.day ?? day]}"
    height={MAP_HEIGHT}
    chart={frame && ((width) => mapChart(market, frame, width))}
    onPick={({ customdata }) => (link.stockA = market.symbols[customdata as number])}
  >
    Each dot is a stock, and lines join your two to their five nearest. The map is drawn from distances alone and starts
    from the map shown before, so a singular vector that flips its sign moves nothing. It keeps neighbours close; long
    distances mean little. Click a dot to follow it.
    {#if !market.sectors}Add a sector table in the Data section to colour it.{/if}
    {#if market.symbols.length > 600}It shows the 600 stocks nearest to your two.{/if}
  </Figure>
</div>

<div class="columns">
  {#each picked as stock, index (index)}
    {const timeline = $derived(timelines.value?.[index])}
    <Figure
      title="Who was in {market.symbols[timeline?.stock ?? stock]}'s top five"
      height={300}
      chart={timeline && timelineChart(market, timeline, dates[settledDay ?? start])}
      onPick={({ x }) => (link.mapDate = String(x).slice(0, 10))}
    >
      Its most frequent neighbours. A stronger colour means a nearer one. Click to move the map there.
    </Figure>
  {/each}
</div>

<div class="columns">
  <Figure
    title="Correlations{found ? ` on ${found.date}` : ''}"
    height={480}
    chart={found && ((width) => heatChart(market, found, width))}
  >
    Of daily returns over the window, for your two stocks and those nearest to each.
  </Figure>
  <div id="temperature" class="stack">
    <Figure title="Spectrum" height={190} chart={found && spectrumChart(found, found.rank)}>
      The coloured vectors make up the embedding, each with equal weight. Where stocks move together, the first stands
      for the market as a whole.
    </Figure>
    <Figure
      title="Effective number of neighbours"
      height={190}
      chart={effective.value && effectiveChart(effective.value)}
    >
      {#if effective.value}
        {const { tau, chosen, members } = $derived(effective.value)}
        At τ = {tau} a stock draws on <b data-metric="effective">{fixed(chosen, 1)}</b> of {members}
        stocks, by 1/Σα².
        {#if chosen > 0.9 * members}So its context is in effect the market's mean. The paper uses τ = 1.{/if}
      {/if}
    </Figure>
    <div class="controls">
      <Slider
        wide
        label="Temperature, τ"
        min={-3}
        max={0.5}
        step={0.05}
        text={String(view.settings.tau)}
        bind:value={
          () => Math.log10(view.settings.tau), (power) => (view.settings.tau = Number((10 ** power).toPrecision(2)))
        }
      />
    </div>
  </div>
</div>

<style>
  .play {
    width: 4.5rem;
  }
</style>
