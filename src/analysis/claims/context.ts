// The runs and facts that one claim can use. It records what the claim asked for, whether that was found or not.
import { count } from '../../common/words.ts';
import { paperTrading, type Trading } from '../../evaluation/backtest.ts';
import { identityOf } from '../../experiment/key.ts';
import { earlierMethodNote, METHOD } from '../../experiment/method.ts';
import type { PricesId, Run } from '../../experiment/record.ts';
import { DEFAULT_SETTINGS, essential, type Settings } from '../../experiment/settings.ts';
import { REGIMES, type Regime } from '../../market/split.ts';
import { modelOf, readsSetting, type ModelName } from '../../models/catalogue.ts';
import { describeVariant } from '../compare/names.ts';
import { periodInMethod } from '../../experiment/method.ts';
import { compareRuns, type ComparedRun, type Scenario } from '../compare/table.ts';
import type { Neighbourhood } from '../neighbours/nearest.ts';
import { PAPER_TARGET } from '../../targets/target.ts';
import { PAPER_K, PAPER_MARKETS, PAPER_SEEDS, PERIODS, type MarketKey, type PaperScenario } from './paper.ts';

export interface MarketFacts {
  /** 'runs' is for prices that are known only from the runs that were made on them. */
  source: 'zenodo' | 'stand-in' | 'simulated' | 'runs';
  /** Only runs on these prices count in the three regimes. */
  prices?: PricesId;
  /** The same for the date presets, which start in 2008. */
  presetPrices?: PricesId;
  symbols?: string[];
  /** How many training segments each token stands for. */
  tokenUse?: ArrayLike<number>;
  /** At the default window and rank. */
  neighbours?: Neighbourhood[];
}

export type ClaimRun = ComparedRun & Pick<Run, 'validation' | 'validationDays' | 'backend' | 'seconds'>;

export interface ClaimInputs {
  runs: ClaimRun[];
  /** Runs whose test scores must stay unseen. */
  sweeps?: ClaimRun[];
  markets?: Partial<Record<MarketKey, MarketFacts>>;
  /** Only runs with exactly these settings count, so that no verdict mixes them. k is the paper's unless given. */
  plan?: Partial<Omit<Settings, 'model' | 'seed' | 'testFrom' | 'testTo' | 'validationMonths'>>;
  seeds?: number[];
}

export interface RequiredRun {
  market: MarketKey;
  settings: Settings;
}

export type MissingFact = { market: MarketKey } & (
  { fact: 'tokenUse' } | { fact: 'neighbours'; symbol: string; date: string }
);

const ASSUMED: Partial<Record<PaperScenario['period'], string>> = {
  recent: "The recent regime's dates are our assumption: our copy of the paper lacks its table of them.",
  aaai24: "AAAI24's own files hold no closes, so its dates are applied to the market named CHN.",
  cikm24: "CIKM24's own files hold no closes, so its dates are applied to the market named USA.",
};

export class ClaimContext {
  readonly used = new Set<ClaimRun>();
  readonly missing = new Map<string, RequiredRun>();
  readonly missingFacts: MissingFact[] = [];
  readonly differences = new Set<string>();
  readonly seeds: number[];

  /** It finds only runs whose numbers are those of one version of the method. */
  constructor(
    private readonly inputs: ClaimInputs,
    /** By the identity that a run shares with its other seeds. */
    private readonly index: Map<string, ClaimRun[]>,
    private readonly method = METHOD,
  ) {
    this.seeds = inputs.seeds ?? PAPER_SEEDS;
  }

  /** One run for each planned seed that has been run. */
  runsOf(where: PaperScenario, model: ModelName, changes: Partial<Settings> = {}): ClaimRun[] {
    const { market, period } = where;
    const k = PAPER_K[period in REGIMES ? (period as Regime) : 'recent'];
    const planned = { k, ...this.inputs.plan, ...changes, ...periodInMethod(PERIODS[period], this.method), model };
    const settings = essential({ ...DEFAULT_SETTINGS, ...planned, ...PAPER_TARGET });
    const prices = this.pricesOf(where);
    const found = prices && this.index.get(identityOf(prices, { ...settings, seed: 0 }, this.method));

    const runs = (modelOf(model).seeded ? this.seeds : [settings.seed]).flatMap((seed) => {
      const run = found?.findLast((each) => each.settings.seed === seed);
      if (run) this.used.add(run);
      else
        this.missing.set([market, period, model, settings.k, seed].join(), { market, settings: { ...settings, seed } });
      return run ?? [];
    });
    if (ASSUMED[period]) this.differences.add(ASSUMED[period]);
    if (runs.length) this.noteDifferences(where, runs, { ...settings, k: 'k' in changes ? k : settings.k }, k);
    return runs;
  }

  /** Undefined if none of the models has been run there. */
  table(where: PaperScenario, models: ModelName[], trading: Partial<Trading> = {}): Scenario | undefined {
    const runs = models.flatMap((model) => this.runsOf(where, model));
    return compareRuns(runs, [], () => ({ ...paperTrading({ name: where.market }), ...trading }))[0];
  }

  facts(market: MarketKey): MarketFacts | undefined {
    const facts = this.inputs.markets?.[market];
    if (!facts || facts.source === 'simulated') return undefined;
    if (facts.source === 'stand-in') this.noteStandIn(market);
    return facts;
  }

  private pricesOf({ market, period }: PaperScenario): PricesId | undefined {
    const facts = this.inputs.markets?.[market];
    return facts?.source === 'simulated' ? undefined : facts?.[period in REGIMES ? 'prices' : 'presetPrices'];
  }

  private noteStandIn(market: MarketKey): void {
    this.differences.add(`${market} is a stand-in for the paper's ${PAPER_MARKETS[market]} file, with other stocks.`);
  }

  private noteDifferences(where: PaperScenario, runs: ClaimRun[], settings: Settings, paperK: number): void {
    const { market, period } = where;
    const [{ data, notes }, { label, seeded, departures }] = [runs[0], modelOf(settings.model)];
    const note = (sentence?: string | false) => sentence && this.differences.add(sentence);
    const facts = this.inputs.markets![market]!;
    if (facts.source === 'runs')
      note(`${market} is judged from runs on the prices with hash ${data.hash.slice(0, 6)}, which are not here.`);
    else if (facts.source !== 'zenodo' || (facts.prices ?? data).hash !== data.hash) this.noteStandIn(market);
    note(earlierMethodNote(runs[0], this.pricesOf(where))?.replace('This run is', 'Some runs are'));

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
