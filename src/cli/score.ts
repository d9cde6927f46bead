import { Option, type Command } from 'commander';
import { whole, fixed } from '../common/format.ts';
import { tradingFor, type Trading } from '../evaluation/backtest.ts';
import { DATINGS, type Dated } from '../evaluation/dating.ts';
import type { Forecast } from '../evaluation/forecast.ts';
import { measure, type Metrics } from '../evaluation/metrics.ts';
import { scoreProbabilities } from '../evaluation/scores.ts';
import { diagnoseSignal, rankIc, sectorsOf } from '../evaluation/signal.ts';
import { forecastFromFile } from '../experiment/score.ts';
import { DEFAULT_SETTINGS, parseTarget } from '../experiment/settings.ts';
import { describeBacktest, fallbackFor, gateNote, scoresTable, splitsNote } from '../reporting/scores.ts';
import { signalSentence } from '../reporting/signal.ts';
import { tableToText } from '../reporting/table.ts';
import { judgeForecast, verdictOf } from '../reporting/verdict.ts';
import type { Market } from '../market/market.ts';
import { readPredictions } from '../market/read/index.ts';
import { warmUpDays } from '../models/settings.ts';
import { targetOf, type TargetChoice } from '../targets/target.ts';
import { loadMarket, openFile, withReadOptions, type ReadFlags } from './files.ts';
import { jsonOption, tradingFrom, withTradingOptions, type TradingFlags, addOptions } from './options.ts';
import { printTable } from './output.ts';
import { settingOptions } from './settings.ts';

type Flags = ReadFlags & TradingFlags & Partial<TargetChoice> & { predictions: string; dated?: Dated; json?: boolean };

export function addScoreCommand(program: Command): void {
  const command = program
    .command('score')
    .description("score and backtest anyone's predictions, over the days that they cover")
    .argument('<files...>', 'price files, folders or archives')
    .requiredOption('--predictions <file>', 'date,symbol,probability, or any real-valued score in its place')
    .addOption(
      new Option(
        '--dated <day>',
        "a row's date is the day predicted (target), or the day it was made (signal, the default for Qlib's scores)",
      ).choices(Object.keys(DATINGS)),
    )
    .addOption(jsonOption());
  addOptions(command, 'What the predictions are of:', settingOptions('target', 'horizon'));

  withReadOptions(withTradingOptions(command)).action(async (paths: string[], flags: Flags) => {
    const choice = parseTarget(flags);
    const market = await loadMarket(paths, flags);
    const asked = tradingFrom(flags, market);
    const file = await readPredictions(await openFile(flags.predictions), flags);
    const { forecast, notes, likelyDated } = forecastFromFile(
      market,
      file,
      warmUpDays(DEFAULT_SETTINGS),
      flags.dated,
      choice,
    );
    const trading = tradingFor(forecast, asked);
    if (trading !== asked && (flags.rule ?? flags.gate))
      notes.unshift(`The ${asked.rule} rule does not apply to scores.`);
    if (likelyDated) notes.push(`${notes.pop()} If so, use --dated ${likelyDated}.`);
    for (const note of notes) console.error(`warning: ${note}`);
    const metrics = measure(forecast, trading);
    if (!flags.json) return printMetrics('Predictions', forecast, trading, metrics);
    const diagnostics = diagnosticsJson(forecast, trading, metrics, market);
    console.log(JSON.stringify({ ...metrics, ...diagnostics, trading, notes }));
  });
}

/** What `--json` holds beside the metrics. */
export function diagnosticsJson(forecast: Forecast, trading: Trading, metrics: Metrics, market: Market) {
  const { ic, decay, quantiles, spread, beta, sectors } = diagnoseSignal(forecast, sectorsOf(forecast, market));
  const signal = { ic: { ...ic, daily: undefined }, decay, quantiles, spread, beta, sectors };
  const { brier, auc, meanRankIc } = scoreProbabilities(forecast);
  return {
    brier,
    auc,
    meanRankIc,
    ...judgeForecast(forecast),
    rankRule: byRankRule(forecast, trading, metrics) ?? null,
    signal,
  };
}

function byRankRule(forecast: Forecast, trading: Trading, metrics: Metrics): Metrics | undefined {
  const fallback = fallbackFor(trading, metrics);
  return fallback && measure(forecast, fallback);
}

export function printMetrics(label: string, forecast: Forecast, trading: Trading, metrics: Metrics): void {
  const { dates } = forecast;
  const { isDefault, event } = targetOf(forecast);
  if (!isDefault) console.log(`The target is whether a stock ${event}.`);
  console.log(`Tested from ${dates[0]} to ${dates.at(-1)}, on ${whole(metrics.stockDays)} stock-days.\n`);
  printTable(tableToText(scoresTable(label, metrics, byRankRule(forecast, trading, metrics))));
  const ranking = signalSentence({ ...forecast, ic: rankIc(forecast) });
  const auc = forecast.ranksOnly
    ? ''
    : `The AUC is ${fixed(scoreProbabilities(forecast).auc, 3)}, where chance gives 0.5. `;
  console.log(`\n${verdictOf(forecast)}\n${auc}${ranking}\n${describeBacktest(trading, metrics)}`);
  const [gate, splits] = [gateNote(trading, metrics), splitsNote(metrics)];
  if (gate) console.log(`${gate} --rule rank trades every day.`);
  if (splits) console.log(splits);
}
