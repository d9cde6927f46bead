import { Option, type Command } from 'commander';
import { resolve } from 'node:path';
import { csvPieces } from '../common/csv.ts';
import { InputError, messageOf } from '../common/errors.ts';
import { duration, fixed, whole } from '../common/format.ts';
import type { BackendChoice } from '../compute/backend.ts';
import { predictionRows } from '../evaluation/forecast.ts';
import { measure } from '../evaluation/metrics.ts';
import { identifyPrices, keyOf } from '../experiment/key.ts';
import { provenance } from '../reporting/wording.ts';
import { modelOf, readsSetting } from '../models/catalogue.ts';
import { saveBundle } from './bundles.ts';
import { CheckpointFile } from './checkpoint.ts';
import { loadMarket, withReadOptions, type ReadFlags } from './files.ts';
import { backendOption, jsonOption, tradingFrom, withTradingOptions, type TradingFlags } from './options.ts';
import { checkWritable, printTable, writeWhole } from './output.ts';
import { ProgressLine } from './progress.ts';
import { printMetrics } from './score.ts';
import { settingsFrom, withSettingsOptions, type SettingsFlags } from './settings.ts';
import { threadsFrom, threadsOption } from './thread-count.ts';
import { withThreads } from './threads.ts';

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
  const { threaded, label, bars } = modelOf(settings.model);
  const threads = threadsFrom(flags);
  const outputs = [flags.predictions, flags.bundle, flags.checkpoint].filter((path) => path !== undefined);
  for (const path of outputs) checkWritable(path, paths);
  if (new Set(outputs.map((path) => resolve(path))).size < outputs.length)
    throw new InputError('--predictions, --bundle and --checkpoint each need a file of their own.');

  const progress = new ProgressLine();
  const { result, trading, load, checkpoint } = await withThreads(threaded ? threads : 1, async (helpers) => {
    const market = await loadMarket(paths, { ...flags, ...(bars && { bars }) });
    const load = (performance.now() - started) / 1000;
    const trading = tradingFrom(flags, market);
    const checkpoint = flags.checkpoint
      ? new CheckpointFile(flags.checkpoint, await keyOf(await identifyPrices(market, bars), settings))
      : undefined;
    const resume = await checkpoint?.read().catch((error) => {
      throw new InputError(`${messageOf(error)} Delete it to start afresh, or name another file.`);
    });
    if (resume) console.error(`note: the run goes on from ${flags.checkpoint}.`);
    const { runExperiment } = await import('../experiment/run.ts');
    const result = await runExperiment(market, settings, {
      backend: flags.backend,
      helpers,
      onProgress: progress.show,
      resume,
      onCheckpoint: checkpoint?.write,
    });
    return { result, trading, load, checkpoint };
  }).finally(() => progress.clear());

  const { test, training, data, backend, notes, meanSquaredDistance } = result;
  for (const note of notes) console.error(`note: ${note}`);
  if (flags.predictions)
    await writeWhole(flags.predictions, csvPieces(['date', 'symbol', 'probability'], predictionRows(test)));
  if (flags.bundle) await saveBundle(flags.bundle, result);
  await checkpoint?.remove();
  const metrics = measure(test, trading);
  const { codebook = 0, tokens = 0, embeddings = 0, context = 0, train = 0 } = result.seconds;
  const total = (performance.now() - started) / 1000;
  const seconds = { load, tokens: codebook + tokens, embeddings, context, train, total };

  if (flags.json) {
    const {
      validationLoss = null,
      stockDaysPerSecond = null,
      keptEpoch = null,
      validationLosses = [],
    } = training ?? {};
    const details = {
      keptEpoch,
      validationLosses,
      validation: result.validation,
      settings: result.settings,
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
