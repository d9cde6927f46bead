<script lang="ts">
  import { PAPER_TRADING, type Trading } from '../../../evaluation/backtest.ts';
  import type { Forecast } from '../../../evaluation/forecast.ts';
  import { ruleOf } from '../../../evaluation/rules.ts';
  import { sectorsOf } from '../../../evaluation/signal.ts';
  import { rulesSentence, rulesTable } from '../../../reporting/rules.ts';
  import { provenance } from '../../../reporting/wording.ts';
  import { everyGateChart, gateChart } from '../../charts/backtest.ts';
  import { data } from '../../stores/data.svelte.ts';
  import { Query } from '../../stores/query.svelte.ts';
  import { queryWhileNear } from '../../stores/near.svelte.ts';
  import { view } from '../../stores/view.svelte.ts';
  import Figure from '../../widgets/Figure.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import SignalDiagnostics from '../../widgets/SignalDiagnostics.svelte';
  import Table from '../../widgets/Table.svelte';
  import Outcome from './Outcome.svelte';
  import { inWorker } from './workers.ts';

  interface Props {
    forecast: Forecast;
    prices: { hash: string; simulated: boolean };
    trading: Trading;
  }
  const { forecast, prices, trading }: Props = $props();
  const source = $derived(provenance(prices));

  /** As text, so that a change of rule, which the comparison does not read, does not start it again. */
  const terms = $derived(JSON.stringify({ ...trading, rule: PAPER_TRADING.rule }));
  const compare = (withShuffles: boolean) => {
    const [traded, asked] = [forecast, terms];
    return inWorker(withShuffles ? 'slow' : 'quick', async (analyst) => ({
      ...(await analyst.compareRules(traded, JSON.parse(asked), withShuffles)),
      terms: asked,
    }));
  };
  const outcome = new Query(() => {
    const asked = [forecast, trading] as const;
    return inWorker('quick', (analyst) => analyst.outcome(...asked));
  });
  const plain = new Query(() => compare(false));
  const full = queryWhileNear('backtest', () => compare(true));
  const shuffled = $derived(full.value?.terms === terms ? full.value : undefined);
  const comparison = $derived(shuffled ?? plain.value);

  const signal = queryWhileNear('backtest', () => {
    const asked = [forecast, data.shown?.hash === prices.hash ? sectorsOf(forecast, data.shown.market) : []] as const;
    return inWorker('quick', (analyst) => analyst.diagnoseSignal(...asked));
  });
</script>

<Problem of={outcome.problem ?? plain.problem ?? full.problem ?? signal.problem} />
{#if comparison}
  <Table id="rules" title="The rules side by side" {source} table={rulesTable(comparison)}>
    "Shuffled" is the same predictions moved to other days, and its range holds about 95% of their Sharpe ratios. The
    released code's rule and the market pay no cost.
  </Table>
  <p data-metric="rules">{shuffled ? rulesSentence(shuffled) : 'Shuffling the predictions…'}</p>
{:else}
  <progress aria-label="Trading the predictions"></progress>
{/if}

{#if forecast.ranksOnly}
  <p class="soft">These are scores and not probabilities, so only the rank rule can trade them.</p>
{:else}
  <div class="columns">
    <Figure
      title="The paper's rule at every gate"
      {source}
      chart={full.value && everyGateChart(full.value.gates, trading.gate)}
      onPick={({ x }) => Object.assign(view.trading, { rule: 'gate', gate: Number(x) })}
    >
      These are test days, so a gate that is picked from this chart will look better than it is.
    </Figure>
    <Figure title="Probabilities against the gate" {source} chart={gateChart(forecast, trading)}>
      {ruleOf(trading).readsGate ? 'Only predictions in the shaded ends are traded.' : 'This rule has no gate.'}
    </Figure>
  </div>
{/if}

{#if outcome.value}<Outcome test={forecast} {source} outcome={outcome.value} />{/if}

{#if signal.value}
  <h3>Do the predictions rank the stocks?</h3>
  <SignalDiagnostics signal={signal.value} {source} />
{/if}

<style>
  :global(#rules td:first-child) {
    min-width: 8.5rem;
  }
</style>
