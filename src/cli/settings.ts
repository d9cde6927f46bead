import { Option, type Command } from 'commander';
import { InputError } from '../common/errors.ts';
import { DEFAULT_SETTINGS, parseSettings, SettingsSchema, type Settings } from '../experiment/settings.ts';
import { periodOf, REGIMES, type Regime } from '../market/split.ts';
import { MODEL_NAMES } from '../models/catalogue.ts';
import { addOptions, numeric } from './options.ts';

export interface SettingsFlags extends Partial<Settings> {
  test?: string;
  regime?: Regime;
}

export const embeddingOptions = () => [
  numeric('--window <days>', 'of returns in each correlation matrix', DEFAULT_SETTINGS.window),
  numeric('--rank <n>', 'singular vectors in an embedding', DEFAULT_SETTINGS.rank),
];

export function withSettingsOptions(command: Command): Command {
  const defaults = DEFAULT_SETTINGS;
  addOptions(command, 'Experiment:', [
    new Option('--test <from:to>', 'the test period, as YYYY-MM-DD:YYYY-MM-DD'),
    new Option('--regime <name>', "one of the paper's periods").choices(Object.keys(REGIMES)).conflicts('test'),
    numeric('--validation-months <n>', 'before the test period', defaults.validationMonths),
    numeric('--refit-months <n>', 'walk forward: fit again after every n months of the test period'),
    numeric('--train-months <n>', 'a rolling training window, in place of all earlier days'),
    new Option('--model <name>', `${MODEL_NAMES.join(', ')} (default: craft)`),
    new Option('--recipe <name>', 'fast (the default) or paper'),
    numeric('--seed <n>', 'for the start values, the shuffling and dropout', defaults.seed),
    numeric('--ensemble <n>', 'average this many networks, each from its own seed', defaults.ensemble),
    numeric('--epochs <n>', "in place of the recipe's"),
    numeric('--learning-rate <rate>', "in place of the recipe's"),
    numeric('--batch-days <n>', "in place of the recipe's"),
    numeric('--dropout <rate>', "in place of the recipe's"),
    new Option('--size <name>', 'of a competing network: light (the default) or upstream'),
    new Option('--cell <name>', "ALSTM's: gru (the default) or lstm"),
  ]);
  return addOptions(command, 'CRAFT:', [
    numeric('--k <n>', 'tokens', defaults.k),
    numeric('--w <days>', 'in a segment', defaults.w),
    numeric('--length <days>', 'L, in a sequence', defaults.length),
    numeric('--d <n>', 'the hidden size', defaults.d),
    numeric('--layers <n>', 'on the time axis', defaults.layers),
    numeric('--heads <n>', 'of attention', defaults.heads),
    numeric('--lambda <weight>', 'of the movement loss', defaults.lambda),
    numeric('--tau <temperature>', 'of the global context', defaults.tau),
    ...embeddingOptions(),
  ]);
}

export function settingsFrom(flags: SettingsFlags): Settings {
  const [testFrom, testTo, ...extra] = flags.test?.split(':') ?? [];
  if (!flags.regime && (!testTo || extra.length)) {
    throw new InputError(
      'Give the test period as --test 2024-01-01:2024-06-30, or as --regime covid, ai-rally or recent.',
    );
  }
  const period = flags.regime ? periodOf(REGIMES[flags.regime]) : { testFrom, testTo };
  const given = Object.entries(flags).filter(([name]) => name in SettingsSchema.entries);
  return parseSettings({ ...period, ...Object.fromEntries(given) });
}
