// How the page labels and edits each setting and reading option that an error can name.
import * as v from 'valibot';
import { DEFAULT_SETTINGS, SettingsSchema } from '../../experiment/settings.ts';
import { choicesOf, type Setting } from '../../models/settings.ts';

interface Field {
  label: string;
  type?: 'date' | 'number' | 'symbols';
  placeholder?: string;
  choices?: (string | [string, string])[];
}

const AUTOMATIC: [string, string] = ['', 'Automatic'];
const column = (label: string) => ({ label, placeholder: 'heading or number' });

export const READ_FIELDS: Record<string, Field | undefined> = {
  stocks: { label: 'Keep only these stocks', type: 'symbols', placeholder: 'all' },
  exclude: { label: 'Leave these out', type: 'symbols', placeholder: 'none' },
  from: { label: 'Prices from', type: 'date' },
  to: { label: 'Prices to', type: 'date' },
  dateOrder: {
    label: 'Date order',
    choices: [AUTOMATIC, ['dmy', 'Day first'], ['mdy', 'Month first'], ['ymd', 'Year first']],
  },
  decimal: { label: 'Decimal mark', choices: [AUTOMATIC, ['point', 'Point'], ['comma', 'Comma']] },
  encoding: { label: 'Text encoding', placeholder: 'utf-8' },
  dateColumn: column('Date column'),
  symbolColumn: column('Symbol column'),
  closeColumn: column('Close column'),
  universe: { label: 'Qlib universe' },
  membersOn: { label: 'Members on', type: 'date' },
};

export function settingField(name: string): Field {
  const setting: Setting = Reflect.get(SettingsSchema.entries, name);
  return {
    label: setting.label,
    type: v.is(setting, '2000-01-01') ? 'date' : 'number',
    placeholder: name in DEFAULT_SETTINGS ? undefined : 'not set',
    choices: choicesOf(setting),
  };
}

/** Spaces separate symbols too, except within a known one. */
export function symbolsIn(text = '', known: string[] = []): string[] | undefined {
  const symbols = text
    .split(/[,;\t\n]/)
    .map((part) => part.trim())
    .flatMap((part) => (known.includes(part) ? part : part.split(/\s+/)))
    .filter(Boolean);
  return symbols.length ? symbols : undefined;
}
