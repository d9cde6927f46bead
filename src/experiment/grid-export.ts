// Any list of runs as an experiment file, folded back into lists so that it can be read and edited.
import { regimeOf } from '../market/split.ts';
import { versionFor, type GridMarket, type GridRun } from './grid.ts';
import { DEFAULT_SETTINGS, essential, SettingsSchema, type Settings } from './settings.ts';
import type { MarketSource } from './market-source.ts';

/** Lists by name, which stand for their product. Each value is in JSON, so that it can be compared. */
type Product = Record<string, string[]>;

/** A folder is named once, in place of the files in it. */
export function gridMarketOf(source: MarketSource, hash: string): GridMarket {
  if ('simulation' in source) return { simulation: source.simulation, hash };
  const { sectors, index, ...plain } = source.options;
  const options = {
    ...plain,
    bars: undefined,
    sectors: sectors?.name,
    ...(typeof index === 'string' ? { indexSymbol: index } : { index: index?.name }),
  };
  const files = [...new Set(source.files.map(({ name }) => name.split('/')[0]))];
  return { files, ...(Object.values(options).some((value) => value !== undefined) && { options }), hash };
}

export function writeGrid(runs: GridRun[]): string {
  const changed = (name: keyof Settings) => runs.some(({ settings }) => settings[name] !== DEFAULT_SETTINGS[name]);
  const written = (Object.keys(SettingsSchema.entries) as (keyof Settings)[]).filter(changed);
  let products = runs.map((run) => productOf(run, written));
  const names = [...new Set(products.flatMap(Object.keys))];
  for (const name of names) if (name !== 'purpose') products = joinAlong(products, name);

  const shared = names.filter((name) => products.every((each) => String(each[name]) === String(products[0][name])));
  const own = names.filter((name) => !shared.includes(name));
  const parts = products.length > 1 ? products.map((product) => partOf(product, own)) : undefined;
  const json = JSON.stringify({ version: versionFor(runs), ...partOf(products[0], shared), parts }, null, 2);
  // A list of plain values goes on one line.
  return `${json.replace(/\[\n[^[\]{}]*\n *\]/g, (list) => list.replace(/,\n */g, ', ').replace(/\n */g, ''))}\n`;
}

function productOf({ market, settings, purpose }: GridRun, written: string[]): Product {
  const { model, seed, testFrom, testTo, validationMonths, ...others } = essential(settings);
  const period = { testFrom, testTo, validationMonths };
  const values = {
    purpose,
    seeds: seed,
    ...Object.fromEntries(Object.entries(others).filter(([name]) => written.includes(name))),
    regimes: regimeOf(period) ?? period,
    markets: market,
    models: model,
  };
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, [JSON.stringify(value)]]));
}

/** Joins the products that differ in this one list alone. */
function joinAlong(products: Product[], name: string): Product[] {
  const joined = new Map<string, Product>();
  for (const product of products) {
    const rest = JSON.stringify({ ...product, [name]: name in product });
    const earlier = joined.get(rest)?.[name];
    joined.set(rest, earlier ? { ...product, [name]: [...new Set([...earlier, ...product[name]])] } : product);
  }
  return [...joined.values()];
}

function partOf(product: Product, names: string[]) {
  const lists = names
    .filter((name) => name in product)
    .map((name) => [name, product[name].map((value) => JSON.parse(value))] as const);
  const { purpose, markets, regimes, models, seeds, ...others } = Object.fromEntries(lists);
  const settings = Object.entries(others).map(([name, values]) => [name, values.length > 1 ? values : values[0]]);
  return {
    ...{ purpose: purpose?.[0], markets, regimes, models, seeds },
    ...(settings.length && { settings: Object.fromEntries(settings) }),
  };
}
