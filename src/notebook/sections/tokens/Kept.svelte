<script lang="ts">
  import type { TokenView } from '../../../analysis/tokens.ts';
  import type { Settings } from '../../../experiment/settings.ts';
  import { SEGMENT_KINDS } from '../../../features/segments.ts';
  import { data } from '../../stores/data.svelte.ts';
  import { explore } from '../../stores/explore.ts';
  import { Query } from '../../stores/query.svelte.ts';
  import Figure from '../../widgets/Figure.svelte';
  import { keptChart } from './charts.ts';

  /** `tokens` is absent while the chosen kind's codebook is being fitted, which the other kinds must not delay. */
  const { settings, tokens }: { settings: Partial<Settings>; tokens: TokenView | undefined } = $props();

  const { source } = data.shown!;
  const queries = SEGMENT_KINDS.map(
    (segments, index) =>
      new Query(() => {
        const [asked, chosen] = [{ ...settings, segments }, tokens];
        if (chosen?.segments === segments) return async () => chosen.kept;
        if (!chosen) return async () => kept[index];
        return () => explore((explorer) => explorer.varianceKept(source, asked));
      }),
  );
  const kept: (number[] | undefined)[] = $derived(queries.map((query) => query.value));
</script>

<Figure id="kept" title="What a token keeps" chart={kept.some(Boolean) ? keptChart(kept) : undefined}>
  The share of the variance of each day's return that its token explains, on the training days. Price ratios add up
  earlier moves, so their tokens keep the trend better than any one day.
</Figure>
