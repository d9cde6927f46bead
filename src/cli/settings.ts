import { Option, type Command } from 'commander';
import { InputError } from '../common/errors.ts';
import { parseSettings, SettingsSchema, type Settings } from '../experiment/settings.ts';
import { periodOf, REGIMES, type Regime } from '../market/split.ts';
import { MODEL_SETTINGS } from '../models/catalogue.ts';
import { choicesOf, type Setting } from '../models/settings.ts';
import { addOptions, flagOf, numeric } from './options.ts';

export interface SettingsFlags extends Partial<Settings> {
  test?: string;
  regime?: Regime;
}

/** A list such as `features` is given one item at a time, as `--feature`. */
class ListOption extends Option {
  constructor(
    private readonly setting: string,
    help: string,
  ) {
    super(`${flagOf(setting).replace(/s$/, '')} <text>`, `${help}; may be repeated`);
    this.argParser((item, earlier: string[] = []) => [...earlier, item]);
  }

  override attributeName(): string {
    return this.setting;
  }
}

/** The flags of these settings. */
export function settingOptions(...names: string[]): Option[] {
  return names.map((name) => {
    const setting = (SettingsSchema.entries as Record<string, Setting>)[name];
    if (setting.wrapped.type === 'number')
      return numeric(`${flagOf(name)} <n>`, setting.help, setting.default as number);
    if (setting.wrapped.type === 'array') return new ListOption(name, setting.help);
    const choices = choicesOf(setting)?.join(', ');
    if (!choices) return new Option(`${flagOf(name)} <text>`, `${setting.help} (default: '${setting.default}')`);
    return new Option(`${flagOf(name)} <name>`, `${setting.help}: ${choices} (default: ${setting.default})`);
  });
}

export function withSettingsOptions(command: Command): Command {
  addOptions(command, 'Experiment:', [
    new Option('--test <from:to>', 'the test period, as YYYY-MM-DD:YYYY-MM-DD'),
    new Option('--regime <name>', "one of the paper's periods").choices(Object.keys(REGIMES)).conflicts('test'),
    ...settingOptions('validationMonths', 'refitMonths', 'trainMonths', 'model', 'target', 'horizon'),
  ]);
  return addOptions(
    command,
    'Models, each of which reads some of these:',
    settingOptions(...Object.keys(MODEL_SETTINGS)),
  );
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
