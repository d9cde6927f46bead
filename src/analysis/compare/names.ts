// The words that tell one row of a comparison from another.
import { DEFAULT_SETTINGS, type Settings } from '../../experiment/settings.ts';
import { readsSetting } from '../../models/catalogue.ts';
import type { Row } from './rows.ts';

type Name = keyof Settings;

const ALWAYS_NAMED: Name[] = ['recipe', 'size'];
const NEVER_NAMED: Name[] = ['model', 'target', 'horizon', 'testFrom', 'testTo', 'validationMonths', 'seed'];

/** The recipe, the size, and every other setting that is not at its default. Links hold this text, in a row's key. */
export function describeVariant(settings: Settings): string {
  const isNamed = (name: Name) =>
    ALWAYS_NAMED.includes(name) ? readsSetting(settings.model, name) : settings[name] !== DEFAULT_SETTINGS[name];
  return phrases(settings, isNamed).join(', ');
}

/** Where rows share a label, adds what differs among them to their names, as in 'CRAFT (k = 150)'. */
export function nameRows(rows: Row[]): void {
  const distinct = [...new Map(rows.map((row) => [row.key, row])).values()];
  const names = new Map(distinct.map((row) => [row.key, nameAmong(row, distinct)]));
  for (const row of rows) {
    const name = names.get(row.key)!;
    const isShared = [...names].some(([key, other]) => key !== row.key && other === name);
    row.name = isShared && row.hash ? `${name} [${row.hash.slice(0, 6)}]` : name;
  }
}

function nameAmong({ label, settings, method }: Row, rows: Row[]): string {
  const alike = rows.filter((row) => row.label === label && row.settings);
  const differs = (name: Name) => alike.some((row) => String(row.settings![name]) !== String(settings![name]));
  const parts = [...(settings ? phrases(settings, differs) : []), ...(method === 'earlier' ? ['earlier method'] : [])];
  return parts.length ? `${label} (${parts.join(', ')})` : label;
}

function phrases(settings: Settings, isNamed: (name: Name) => boolean): string[] {
  return [...new Set([...ALWAYS_NAMED, ...(Object.keys(settings) as Name[]).sort()])]
    .filter((name) => !NEVER_NAMED.includes(name) && isNamed(name))
    .map((name) => (ALWAYS_NAMED.includes(name) ? `${settings[name]} ${name}` : `${name} = ${settings[name]}`));
}
