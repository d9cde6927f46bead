import { Option, type Command } from 'commander';
import { csvPieces } from '../common/csv.ts';
import { InputError, messageOf } from '../common/errors.ts';
import { duration, fixed, whole } from '../common/format.ts';
import type { BackendChoice } from '../compute/backend.ts';
import type { Trading } from '../evaluation/backtest.ts';
import { predictionRows } from '../evaluation/forecast.ts';
import { measure } from '../evaluation/metrics.ts';
import { identifyPrices, keyOf } from '../experiment/key.ts';
import type { Run } from '../experiment/record.ts';
import type { Settings } from '../experiment/settings.ts';
import type { Market } from '../market/market.ts';
import { explain } from '../reporting/explanation.ts';
import { tableToText } from '../reporting/table.ts';
import { provenance } from '../reporting/wording.ts';
import { modelOf, readsSetting, readsBars } from '../models/catalogue.ts';
import { saveBundle } from './bundles.ts';
import { CheckpointFile } from './checkpoint.ts';
import { earlierRunsOf } from './earlier-run.ts';
import { loadMarket, withReadOptions, type ReadFlags } from './files.ts';
import { backendOption, jsonOption, tradingFrom, withTradingOptions, type TradingFlags } from './options.ts';
import { checkOutsidePrices, checkWritable, printTable, realPathOf, writeWhole } from './output.ts';
import { ProgressLine } from './progress.ts';
import { diagnosticsJson, printMetrics } from './score.ts';
import { settingsFrom, withSettingsOptions, type SettingsFlags } from './settings.ts';
import { flushOutput } from './terminal.ts';
import { threadsFrom, threadsOption } from './thread-count.ts';
import { withThreads } from './threads.ts';

const FEATURES_SHOWN = 10;

interface Flags extends ReadFlags, TradingFlags, SettingsFlags {
  backend: BackendChoice;
  threads?: number;
  predictions?: string;
  bundle?: string;
  checkpoint?: string;
  json?: boolean;
}

export function addRunCommand(program: Command): void {
  const command = program
    .command('run')
    .description('train a model, then score and backtest it on the test period')
    .argument('<files...>', 'price files, folders or archives')
    .addOption(backendOption())
    .addOption(threadsOption())
    .addOption(new Option('--predictions <file>', 'write date,symbol,probability for the test period'))
    .addOption(new Option('--bundle <file>', 'write the whole run as a .craft file, which the notebook opens'))
    .addOption(new Option('--checkpoint <file>', 'save the state there each epoch, and go on from it if it exists'))
    .addOption(jsonOption());
  withReadOptions(withTradingOptions(withSettingsOptions(command))).action(run);
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const started = performance.now();
  const settings = settingsFrom(flags);
  const [{ threaded }, bars] = [modelOf(settings.model), readsBars(settings)];
  const threads = threadsFrom(flags);

  const progress = new ProgressLine();
  const { market, result, trading, load, checkpoint, resume } = await withThreads(
    threaded ? threads : 1,
    async (helpers) => {
      const market = await loadMarket(paths, { ...flags, ...(bars && { bars }) });
      const load = (performance.now() - started) / 1000;
      const trading = tradingFrom(flags, market);
      checkOutputs(flags);
      const { checkpoint, resume } = flags.checkpoint ? await openCheckpoint(flags.checkpoint, market, settings) : {};
      const { runExperiment } = await import('../experiment/run.ts');
      const result = await runExperiment(market, settings, {
        backend: flags.backend,
        helpers,
        onProgress: progress.show,
        resume,
        onCheckpoint: checkpoint?.write,
      });
      return { market, result, trading, load, checkpoint, resume };
    },
  ).finally(() => progress.clear());

  for (const note of result.notes) console.error(`note: ${note}`);
  const failures: string[] = [];
  const attempt = (write: Promise<void>) => write.catch((error) => failures.push(messageOf(error)));
  const table = csvPieces(['date', 'symbol', 'probability'], predictionRows(result.test));
  if (flags.predictions) await attempt(writeWhole(flags.predictions, table));
  if (flags.bundle) await attempt(saveBundle(flags.bundle, result, { trading }));

  const total = (resume?.seconds ?? 0) + (performance.now() - started) / 1000;
  printRun(market, result, trading, { load, total }, flags);
  if (failures.length) {
    const kept = checkpoint && result.training ? [`${checkpoint.path} is kept, so the run need not train again.`] : [];
    throw new InputError([...failures, ...kept].join(' '));
  }
  if (await flushOutput()) await checkpoint?.remove();
}

function checkOutputs({ predictions, bundle, checkpoint }: Flags): void {
  const outputs = [predictions, bundle, checkpoint].filter((path) => path !== undefined);
  for (const path of outputs) {
    checkWritable(path);
    checkOutsidePrices(path);
  }
  if (new Set(outputs.map(realPathOf)).size < outputs.length)
    throw new InputError('--predictions, --bundle and --checkpoint each need a file of their own.');
}

async function openCheckpoint(path: string, market: Market, settings: Settings) {
  const prices = await identifyPrices(market, readsBars(settings));
  const checkpoint = new CheckpointFile(path, await keyOf(prices, settings), await earlierRunsOf(prices, settings));
  const resume = await checkpoint.read().catch((error) => {
    throw new InputError(`${messageOf(error)} It is left as it is. Name another file, or delete it to start afresh.`);
  });
  if (resume) console.error(`note: the run goes on from ${path}.`);
  return { checkpoint, resume };
}

function printRun(
  market: Market,
  result: Run,
  trading: Trading,
  { load, total }: { load: number; total: number },
  flags: Flags,
): void {
  const { settings, test, training, data, backend, notes, meanSquaredDistance, explanation } = result;
  const { label } = modelOf(settings.model);
  const metrics = measure(test, trading);
  const { codebook = 0, tokens = 0, embeddings = 0, context = 0, train = 0 } = result.seconds;
  const seconds = { load, tokens: codebook + tokens, embeddings, context, train, total };

  if (flags.json) {
    const {
      validationLoss = null,
      stockDaysPerSecond = null,
      keptEpoch = null,
      validationLosses = [],
    } = training ?? {};
    const details = {
      ...diagnosticsJson(test, trading, metrics, market),
      ...(explanation && { [explanation.kind]: explanation.features }),
      keptEpoch,
      validationLosses,
      validation: result.validation,
      settings,
      trading,
      data,
      backend,
      notes,
    };
    return console.log(
      JSON.stringify({ ...metrics, validationLoss, meanSquaredDistance, stockDaysPerSecond, seconds, ...details }),
    );
  }
  const recipe = `, ${settings.recipe} recipe${readsSetting(settings.model, 'size') ? `, ${settings.size} size` : ''}, seed ${settings.seed}`;
  printTable([[`${label}${training ? recipe : ''} on ${data.name} (${data.stocks} stocks, ${provenance(data)})`]]);
  printMetrics(label, test, trading, metrics);
  if (explanation) {
    const { about, table } = explain(explanation, settings);
    printTable([[], ...tableToText({ ...table, rows: table.rows.slice(0, FEATURES_SHOWN) })]);
    console.log(table.rows.length > FEATURES_SHOWN ? `${about} --json gives all ${table.rows.length}.` : about);
  }
  if (training) {
    const { validationLoss, keptEpoch, validationLosses, stockDaysPerSecond } = training;
    console.log(`Validation loss ${fixed(validationLoss, 4)}, at epoch ${keptEpoch} of ${validationLosses.length}.`);
    console.log(`${whole(stockDaysPerSecond)} stock-days a second on ${backend.device}. ${backend.reason}`);
  }
  console.log(
    Object.entries(seconds)
      .map(([stage, time]) => `${stage} ${duration(time)}`)
      .join(', '),
  );
}
