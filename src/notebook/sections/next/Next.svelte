<script lang="ts">
  import { fixed } from '../../../common/format.ts';
  import { data } from '../../stores/data.svelte.ts';
  import { Query } from '../../stores/query.svelte.ts';
  import { runs } from '../../stores/runs.svelte.ts';
  import { paperScores } from '../../stores/scores.ts';
  import { verdictOfRun } from '../../stores/formulas.svelte.ts';
  import NeedsRun from '../../widgets/NeedsRun.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import RunSelect from '../../widgets/RunSelect.svelte';
  import Table from '../../widgets/Table.svelte';
  import { explore } from '../../stores/explore.ts';
  import { targetOf } from '../../../targets/target.ts';
  import { commonerLabel } from '../../../evaluation/trivial.ts';

  const { source, market } = data.shown!;
  let asked = $state<string>();
  const saved = $derived(runs.shown);

  const query = new Query(() => {
    const run = saved;
    if (!run || asked !== run.id) return;
    return async () => {
      const whole = await runs.withFits(run);
      return explore((explorer) => explorer.nextDay(source, whole));
    };
  });

  const digits = (count: number) => (value: number | null) => (value === null ? '' : fixed(value, count));
  const target = $derived(targetOf(saved?.run.test ?? {}));
  const columns = $derived([
    { name: 'Stock' },
    { name: target.probability, format: digits(4) },
    { name: 'Test days', format: digits(0) },
    { name: 'Test ACC', format: digits(3) },
    { name: saved ? commonerLabel(paperScores(saved.run).alwaysUpAcc, saved.run.test).heading : '', format: digits(3) },
  ]);
</script>

<p>
  A saved run can be applied to newer prices without training again. Open them in the Data section, pick the run here,
  and read each stock's probability beside the run's record on the test days. That record is the only evidence of what
  the probability is worth.
</p>

{#if runs.listed.length}
  <div class="controls">
    <RunSelect />
    <button class="primary" disabled={!saved || asked === saved.id} onclick={() => (asked = saved!.id)}>
      Predict the {target.horizon > 1 ? `${target.horizon} days` : 'day'} after {market.dates.at(-1)}
    </button>
  </div>
{/if}
{#if !saved}
  <NeedsRun />
{:else}
  <Problem of={query.problem} />
  {#if query.value && !query.busy}
    {const { date, stocks, notes } = $derived(query.value)}
    {const { dates } = $derived(saved.run.test)}
    <Notice>
      From {dates[0]} to {dates.at(-1)} this run scored ACC {fixed(paperScores(saved.run).acc, 4)}. {verdictOfRun(
        saved.run,
      )}
    </Notice>
    <Table
      title="T{target.days.slice(1)} after {date}"
      tallest="24rem"
      table={{
        columns,
        rows: stocks.map((stock) => [
          stock.symbol,
          stock.probability,
          stock.testDays,
          stock.testAcc,
          stock.baselineAcc,
        ]),
      }}
    >
      The probability that each stock {target.verb}. Predicted from {market.name} by the run "{saved.name}", which was
      trained on {runs.pricesLabel(saved.run)}.
      {notes.join(' ')}
    </Table>
  {/if}
{/if}
