// A run as one HTML file that needs nothing else: no script, no font and no request.
import { escapeMarkup } from '../../../common/markup.ts';
import { backtest, type Trading } from '../../../evaluation/backtest.ts';
import { callsOf } from '../../../evaluation/forecast.ts';
import { measure } from '../../../evaluation/metrics.ts';
import { describeBacktest, fallbackFor, gateNote, scoresTable, splitsNote } from '../../../reporting/scores.ts';
import { describeTrading, provenance } from '../../../reporting/wording.ts';
import { drawdownChart, equityChart, gateChart, monthlyChart } from '../../charts/backtest.ts';
import type { Chart } from '../../charts/chart.ts';
import { imageOf } from '../../charts/draw.ts';
import { runs } from '../../stores/runs.svelte.ts';
import type { SavedRun } from '../../../services/storage.ts';
import { tableToHtml } from '../../../reporting/table.ts';
import { calibrationChart, confidenceChart, confusionChart, stockChart } from './charts.ts';
import { lossChart } from './loss-chart.ts';
import { verdictOfRun } from '../../stores/formulas.svelte.ts';
import { targetOf } from '../../../targets/target.ts';
import { rankIc } from '../../../evaluation/signal.ts';
import { signalSentence } from '../../../reporting/signal.ts';

const STYLE = `body{max-width:62rem;margin:2rem auto;padding:0 1rem;font:16px/1.5 system-ui,sans-serif;color:#1b1e23;background:#fff}
img{width:30rem;max-width:100%;margin:.4rem}table{border-collapse:collapse}td,th{padding:.25rem .9rem .25rem 0;border-bottom:1px solid #ddd;text-align:left;overflow-wrap:anywhere}`;

export async function reportOf({ name, run }: SavedRun, trading: Trading): Promise<string> {
  const { test, training, data, backend } = run;
  const [calls, metrics] = [callsOf(test), measure(test, trading)];
  const fallback = fallbackFor(trading, metrics);
  const [days, byRank] = [backtest(test, fallback ?? trading), fallback && measure(test, fallback)];
  const tag = (element: string, text: string) => `<${element}>${escapeMarkup(text)}</${element}>`;
  const paragraphs = (...texts: (string | undefined)[]) => texts.flatMap((text) => (text ? tag('p', text) : []));
  const images = async (charts: Record<string, Chart | undefined>) => {
    let html = '';
    for (const [title, chart] of Object.entries(charts)) {
      if (chart)
        html += `<img alt="${title}" src="${await imageOf(chart, `${title} (${provenance(data)})`, 'svg', 520)}">`;
    }
    return html;
  };

  return [
    `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">`,
    `${tag('title', name)}<style>${STYLE}</style>${tag('h1', name)}`,
    tag(
      'p',
      `${data.name}: ${data.stocks} stocks, tested from ${test.dates[0]} to ${test.dates.at(-1)} (${provenance(data)}). The target is whether a stock ${targetOf(test).event}. ${verdictOfRun(run)}`,
    ),
    tableToHtml(scoresTable('This run', metrics, byRank)),
    ...paragraphs(signalSentence({ ...test, ic: rankIc(test) }), runs.methodNote(run), ...run.notes),
    tag('h2', 'Predictions'),
    await images({
      Loss: training && lossChart(training, training.validationLosses.length, training.keptEpoch),
      'Confusion matrix': confusionChart(calls, test),
      Calibration: calibrationChart(calls, test),
      'Accuracy by confidence': confidenceChart(calls, test),
      'Accuracy by stock': stockChart(calls, test),
    }),
    tag('h2', 'Backtest'),
    ...paragraphs(describeBacktest(trading, metrics), gateNote(trading, metrics)),
    ...paragraphs(
      fallback && `The charts are by ${describeTrading(fallback, test.horizon)}.`,
      splitsNote(byRank ?? metrics),
    ),
    await images(
      !days.length
        ? {}
        : {
            Equity: equityChart(days),
            Drawdown: drawdownChart(days),
            'Monthly returns': monthlyChart(days),
            Probabilities: gateChart(test, trading),
          },
    ),
    tag('h2', 'Set-up'),
    tableToHtml({
      columns: [{ name: 'Setting' }, { name: 'Value' }],
      rows: [
        ['prices', `${data.from} to ${data.to}`],
        ['SHA-256', data.hash],
        ['backend', backend.device],
        ...Object.entries(run.settings).map(([key, value]) => [key, String(value)]),
      ],
    }),
    tag(
      'p',
      'Made with CRAFT Lab. The method is from Soun, Lee and Kang (2026), doi:10.1371/journal.pone.0345252. This is research, not investment advice.',
    ),
  ].join('\n');
}
