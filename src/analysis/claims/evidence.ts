// The runs and facts at hand, as one claim sees them. Whatever the claim asks for and does not get is recorded.
import { count } from '../../common/words.ts';
import type { Trading } from '../../evaluation/backtest.ts';
import { DATE_PRESETS, periodOf, REGIMES, type DatePreset, type Regime } from '../../market/split.ts';
import { modelOf, MODEL_NAMES, readsSetting, type ModelName } from '../../models/catalogue.ts';
import { describeVariant } from '../compare/rows.ts';
import {
  compareRuns,
  describePeriod,
  groupBy,
  paperTrading,
  rowKey,
  type ComparedRun,
  type Scenario,
} from '../compare/table.ts';
import type { Neighbourhood } from '../neighbours/nearest.ts';
import type { Run } from '../../experiment/record.ts';
import { DEFAULT_SETTINGS, essential, type Settings } from '../../experiment/settings.ts';

export const PAPER_MARKETS = { USA: 'SP500', CHN: 'CSI300', JPN: 'NI225', EUR: 'EURO50' };
export type MarketKey = keyof typeof PAPER_MARKETS;
export const MARKET_KEYS = Object.keys(PAPER_MARKETS) as MarketKey[];

export const PAPER_SEEDS = [0, 1, 2, 3, 4];
export const PAPER_K = { covid: 200, 'ai-rally': 150, recent: 200 };
export const COMPETITORS = MODEL_NAMES.filter((name) => modelOf(name).role === 'competitor');

/** One of the paper's 14 settings. */
export interface Place {
  market: MarketKey;
  period: Regime | DatePreset;
}

export interface MarketFacts {
  source: 'zenodo' | 'stand-in' | 'simulated';
  /** Only runs on these prices count in the three regimes. Without it, the prices of the latest run of that name. */
  hash?: string;
  symbols?: string[];
  /** How many training segments each token stands for. */
  tokenUse?: ArrayLike<number>;
  /** At the default window and rank. */
  neighbours?: Neighbourhood[];
}

export type ClaimRun = ComparedRun & Pick<Run, 'validation' | 'backend' | 'seconds'>;

export interface ClaimInputs {
  /** Oldest first. */
  runs: ClaimRun[];
  /** Runs whose test scores must stay unseen. */
  sweeps?: ClaimRun[];
  markets?: Partial<Record<MarketKey, MarketFacts>>;
  /** Only runs with exactly these settings count, so that no verdict mixes them. k is the paper's unless given. */
  plan?: Partial<Omit<Settings, 'model' | 'seed' | 'testFrom' | 'testTo' | 'validationMonths'>>;
  seeds?: number[];
}

export interface MissingRun {
  market: MarketKey;
  settings: Settings;
}

export type MissingFact = { market: MarketKey } & (
  { fact: 'tokenUse' } | { fact: 'neighbours'; symbol: string; date: string }
);

/** The runs on each market and period that differ only in their seed. */
export type RunIndex = Map<string, ClaimRun[]>;

const PERIODS = { ...REGIMES, ...DATE_PRESETS };
const ASSUMED: Partial<Record<Place['period'], string>> = {
  recent: "The recent regime's dates are our assumption: our copy of the paper lacks its table of them.",
  aaai24: "AAAI24's own files hold no closes, so its dates are applied to the market named CHN.",
  cikm24: "CIKM24's own files hold no closes, so its dates are applied to the market named USA.",
};

export function marketKeyOf(name: string): MarketKey | undefined {
  return MARKET_KEYS.find((key) => key === name.toUpperCase());
}

export function labelOf({ market, period }: Place): string {
  return period in REGIMES ? `${PAPER_MARKETS[market]}, ${PERIODS[period].label}` : PERIODS[period].label;
}

export function indexRuns(runs: ClaimRun[]): RunIndex {
  const real = runs.filter(({ data }) => !data.simulated && marketKeyOf(data.name));
  return groupBy(real, ({ data, settings }) => indexKey(marketKeyOf(data.name)!, settings));
}

function indexKey(market: MarketKey, settings: Settings): string {
  return [market, ...Object.values(periodOf(settings)), settings.model, describeVariant(settings)].join('|');
}

export class Evidence {
  readonly missing = new Map<string, MissingRun>();
  readonly missingFacts: MissingFact[] = [];
  readonly differences = new Set<string>();
  readonly seeds: number[];
  /** The first run that the claim rests on. */
  first?: ClaimRun;
  private readonly hashes = new Map<string, string | undefined>();

  constructor(
    readonly inputs: ClaimInputs,
    private readonly index: RunIndex,
  ) {
    this.seeds = inputs.seeds ?? PAPER_SEEDS;
  }

  /** One run for each planned seed that has been run. */
  runsOf(place: Place, model: ModelName, changes: Partial<Settings> = {}): ClaimRun[] {
    const { market, period } = place;
    const k = PAPER_K[period in REGIMES ? (period as Regime) : 'recent'];
    const planned = { k, ...this.inputs.plan, ...changes, ...periodOf(PERIODS[period]), model };
    const settings = essential({ ...DEFAULT_SETTINGS, ...planned });
    const [key, hash] = [indexKey(market, settings), this.hashAt(place)];
    const onPrices = this.index.get(key)?.filter((run) => run.data.hash === hash) ?? [];
    const candidates = onPrices.filter((run) => rowKey(run) === rowKey(onPrices.at(-1)!));

    const runs = (modelOf(model).seeded ? this.seeds : [settings.seed]).flatMap((seed) => {
      const run = candidates.findLast((each) => each.settings.seed === seed);
      if (!run) this.missing.set(`${key}|${seed}`, { market, settings: { ...settings, seed } });
      return run ?? [];
    });
    this.first ??= runs[0];
    if (ASSUMED[period]) this.differences.add(ASSUMED[period]);
    if (runs.length) this.noteDifferences(place, runs, { ...settings, k: 'k' in changes ? k : settings.k }, k);
    return runs;
  }

  /** Undefined if none of the models has been run there. */
  table(place: Place, models: ModelName[], trading: Partial<Trading> = {}): Scenario | undefined {
    const runs = models.flatMap((model) => this.runsOf(place, model));
    return compareRuns(runs, [], (data) => ({ ...paperTrading(data), ...trading }))[0];
  }

  facts(market: MarketKey): MarketFacts | undefined {
    const facts = this.inputs.markets?.[market];
    if (!facts || facts.source === 'simulated') return undefined;
    if (facts.source === 'stand-in') this.noteStandIn(market);
    return facts;
  }

  /** The presets reach back to 2008, and so may be run on other prices of the same name. */
  private hashAt({ market, period }: Place): string | undefined {
    const stated = period in REGIMES ? this.inputs.markets?.[market]?.hash : undefined;
    const isHere = ({ data, settings }: ClaimRun) =>
      !data.simulated && marketKeyOf(data.name) === market && describePeriod(settings) === PERIODS[period].label;
    const key = `${market} ${period}`;
    if (!this.hashes.has(key)) this.hashes.set(key, stated ?? this.inputs.runs.findLast(isHere)?.data.hash);
    return this.hashes.get(key);
  }

  private noteStandIn(market: MarketKey): void {
    this.differences.add(`${market} is a stand-in for the paper's ${PAPER_MARKETS[market]} file, with other stocks.`);
  }

  private noteDifferences({ market, period }: Place, runs: ClaimRun[], settings: Settings, paperK: number): void {
    const [{ data, notes }, { label, seeded, departures }] = [runs[0], modelOf(settings.model)];
    const note = (sentence: string | false) => sentence && this.differences.add(sentence);
    const facts = this.inputs.markets?.[market];
    if (facts?.source !== 'zenodo' || (facts.hash ?? data.hash) !== data.hash) this.noteStandIn(market);

    const dates = PERIODS[period];
    const late = 'trainFrom' in dates && data.from.slice(0, 7) !== dates.trainFrom.slice(0, 7);
    note(late && `${dates.label} trains from ${data.from}, not from ${dates.trainFrom}.`);
    const early = Date.parse(dates.testTo) - Date.parse(data.to) > 7 * 86_400_000;
    note(early && `${market}'s prices end on ${data.to}, before the test period does, on ${dates.testTo}.`);
    for (const sentence of notes) note(`${label} on ${market}: ${sentence}`);
    departures?.(settings).forEach(note);
    if (!seeded) return;

    note(settings.recipe === 'fast' && "Models are trained with our fast recipe, not the paper's.");
    const otherK = readsSetting(settings.model, 'k') && settings.k !== paperK;
    note(otherK && `k is ${settings.k} where the paper's is ${paperK}.`);
    const changed = describeVariant({ ...settings, k: DEFAULT_SETTINGS.k }).split(', ');
    for (const part of changed) note(part.includes('=') && `${part}, which is not the default.`);
    const seeds = runs.map((run) => run.settings.seed);
    const fewer = `Some means are over ${count(seeds.length, 'seed')} (${seeds.join(', ')}), not the paper's seeds 0 to 4.`;
    note(seeds.toSorted().join() !== PAPER_SEEDS.join() && fewer);
  }
}
