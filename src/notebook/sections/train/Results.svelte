<script lang="ts">
  import { csvPieces } from '../../../common/csv.ts';
  import { duration, fixed, whole } from '../../../common/format.ts';
  import { accuracy, confusionOf, matthews, upRate } from '../../../evaluation/classification.ts';
  import { callsOf, predictionRows } from '../../../evaluation/forecast.ts';
  import { explain } from '../../../reporting/explanation.ts';
  import { provenance } from '../../../reporting/wording.ts';
  import { notifyOf } from '../../stores/notices.svelte.ts';
  import type { SavedRun } from '../../../services/storage.ts';
  import { tradingFor } from '../../stores/view.svelte.ts';
  import Table from '../../widgets/Table.svelte';
  import Figure from '../../widgets/Figure.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import { saveCsv, saveFile } from '../../stores/save-file.ts';
  import Stats from '../../widgets/Stats.svelte';
  import { saveBundle, titleOf } from '../../stores/bundles.ts';
  import { calibrationChart, confidenceChart, confusionChart, stockChart } from './charts.ts';
  import { lossChart } from './loss-chart.ts';
  import ExportTables from './ExportTables.svelte';
  import { reportOf } from './report.ts';
  import { verdictOfRun } from '../../stores/formulas.svelte.ts';
  import { targetOf } from '../../../targets/target.ts';
  import { commonerLabel } from '../../../evaluation/trivial.ts';
  import { areaUnderCurve } from '../../../evaluation/scores.ts';
  import { rankIc } from '../../../evaluation/signal.ts';
  import { signalSentence } from '../../../reporting/signal.ts';

  const { saved }: { saved: SavedRun } = $props();
  const { run } = $derived(saved);
  const { test, training } = $derived(run);
  const source = $derived(provenance(run.data));
  const title = $derived(titleOf(saved));

  const calls = $derived(callsOf(test));
  const confusion = $derived(confusionOf(calls));
  const target = $derived(targetOf(test));
  const trivial = $derived(commonerLabel(upRate(confusion), test));
  const stats = $derived([
    {
      label: 'Test accuracy, ACC',
      metric: 'acc',
      value: fixed(accuracy(confusion), 4),
      note: `on ${whole(calls.length)} stock-days`,
    },
    { label: trivial.heading, metric: 'baselineAcc', value: fixed(trivial.acc, 4), note: 'the accuracy to beat' },
    { label: 'MCC', metric: 'mcc', value: fixed(matthews(confusion), 4), note: 'chance scores 0' },
    { label: 'AUC', metric: 'auc', value: fixed(areaUnderCurve(calls), 4), note: 'chance scores 0.5' },
    ...(training
      ? [
          {
            label: 'Validation loss',
            metric: 'validationLoss',
            value: fixed(training.validationLoss, 4),
            note: `at epoch ${training.keptEpoch} of ${training.validationLosses.length}`,
          },
          {
            label: 'Time',
            value: duration(run.seconds.total),
            note: `${whole(training.stockDaysPerSecond)} stock-days a second`,
          },
        ]
      : []),
  ]);

  const explained = $derived(run.explanation && explain(run.explanation, run.settings));

  const saveReport = async () => saveFile(title, '.html', await reportOf(saved, tradingFor(run.data.name)));
</script>

<Stats {stats} />
<Notice>{verdictOfRun(run)}</Notice>
{#if !target.traded}<p>{signalSentence({ ...test, ic: rankIc(test) })}</p>{/if}
{#each run.notes as note (note)}<p class="soft">{note}</p>{/each}

<div class="columns">
  {#if training}
    <Figure title="Loss" {source} chart={lossChart(training, training.validationLosses.length, training.keptEpoch)}>
      {#if training.movement}"No skill" is the loss of knowing only how common each answer is in training.{/if}
      {#if run.meanSquaredDistance !== null}
        {training.movement ? 'The token loss' : 'Most of this is the token loss, which'} falls even when the movement cannot
        be learned, because a segment overlaps the next.
      {/if}
      {#if training.validationLosses.length > 1}The epoch with the lowest validation loss is kept.{/if}
      {#if run.settings.refitMonths || run.settings.ensemble > 1}This is the first of the run's fits.{/if}
    </Figure>
  {/if}
  <Figure title="Confusion matrix" {source} chart={confusionChart(calls, test)}>
    Test stock-days. A call is "{target.answers[1]}" when {target.probability} is above one half.
  </Figure>
</div>
<div class="columns three">
  <Figure title="Calibration" {source} chart={calibrationChart(calls, test)}>
    Each point is a tenth of the predictions. With no skill the line is level.
  </Figure>
  <Figure title="By confidence" {source} chart={confidenceChart(calls, test)}>
    Each point is a fifth of the predictions. Surer calls should be right more often.
  </Figure>
  <Figure title="By stock" {source} chart={stockChart(calls, test)}>
    Over {test.dates.length} days, chance alone moves one stock's accuracy by about {fixed(
      50 / Math.sqrt(Math.max(1, test.dates.length / test.horizon)),
      1,
    )} points.
  </Figure>
</div>

{#if explained}
  <Table id="explanation" title={explained.title} {source} table={explained.table} tallest="20rem">
    {explained.about}
  </Table>
{/if}

<div class="row">
  <button onclick={() => saveReport().catch(notifyOf)}>Export the report</button>
  <button onclick={() => saveBundle(saved).catch(notifyOf)}>Export the bundle</button>
  <button
    onclick={() =>
      saveCsv(`${title} predictions`, [...csvPieces(['date', 'symbol', 'probability'], predictionRows(test))])}
  >
    Export the predictions
  </button>
  <ExportTables {saved} />
</div>
