<script lang="ts">
  import { percent } from '../../../common/format.ts';
  import { shuffledAccuracies } from '../../../evaluation/chance.ts';
  import { DEFAULT_SETTINGS } from '../../../experiment/settings.ts';
  import { provenance } from '../../../reporting/wording.ts';
  import { notifyOf } from '../../stores/notices.svelte.ts';
  import { Query } from '../../stores/query.svelte.ts';
  import { queue } from '../../jobs/queue.svelte.ts';
  import { runs } from '../../stores/runs.svelte.ts';
  import { paperScores } from '../../stores/scores.ts';
  import Queue from '../../widgets/Queue.svelte';
  import { verdictOf } from '../../../reporting/verdict.ts';
  import Equation from '../../widgets/Equation.svelte';
  import Figure from '../../widgets/Figure.svelte';
  import { luckChart } from './chart.ts';
  import { PAIR, pairPrices, runPair } from '../../jobs/signal-and-noise.ts';

  const SHUFFLES = 500;
  const prices = new Query(() => pairPrices);
  const found = $derived(
    PAIR.map((_, index) => prices.value && runs.findListed(prices.value[index], DEFAULT_SETTINGS)?.run),
  );
  const jobs = $derived(
    queue.jobs.filter(
      ({ saved }) =>
        saved.purpose === 'run' && PAIR.some(({ choice }) => JSON.stringify(choice) === JSON.stringify(saved.data)),
    ),
  );
</script>

<p>
  With thousands of predictions, 53% sounds like proof. But the stocks of one day rise and fall together, so a test has
  far fewer independent trials than it seems, and always saying "up" often scores 53% too. To see this, run the same
  model where we know there is a signal, and where we know there is none.
</p>
<Equation
  parts={[
    String.raw`\operatorname{sd}(\text{ACC}) \approx \frac{1}{2} \sqrt{\frac{1 + (N - 1)\,\rho}{N \cdot \text{days}}}`,
    String.raw`\rho = \text{the correlation of two stocks' hits on one day}`,
  ]}
/>

{#if !found.every(Boolean)}
  {#if jobs.length}<Queue {jobs} />{:else}<div>
      <button class="primary" onclick={() => runPair().catch(notifyOf)}>Run both markets</button>
    </div>{/if}
{/if}
<div id="chance" class="columns">
  {#each found as run, index (index)}
    {#if run}
      {const { acc, alwaysUpAcc } = $derived(paperScores(run))}
      <Figure
        title={PAIR[index].title}
        source={provenance(run.data)}
        chart={luckChart(shuffledAccuracies(run.test, SHUFFLES), acc!)}
      >
        The grey histogram is what the same calls score by luck, with their days shuffled. Always up scores {percent(
          alwaysUpAcc,
        )}. {verdictOf(run.test)}
      </Figure>
    {/if}
  {/each}
</div>
