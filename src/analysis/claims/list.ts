// What the paper's running text claims, and the checks that each claim comes down to.
import type { Figure } from '../../evaluation/daily.ts';
import { REGIMES, type Regime } from '../../market/split.ts';
import { TOLERANCES, type Check } from './checks.ts';
import type { ClaimContext } from './context.ts';
import { MARKET_KEYS, type PaperScenario } from './paper.ts';
import { bestK, fewTokensDominate, hasNeighbours, NEIGHBOUR_DATES } from './features.ts';
import { ablationsCost, between, costsInOrder, leads, matches, significant } from './results.ts';
import { FIGURE_LABELS, show } from '../../evaluation/labels.ts';

/** Checks of which some number must hold: all, unless it says. */
export interface Part {
  label: string;
  checks: Check[];
  needed?: number;
  /** Our figure, from the values of the checks that have one. */
  inShort?(values: number[]): string;
}

export interface Claim {
  id: string;
  title: string;
  paper: string;
  rule: string;
  /** Beyond the differences that its runs show. */
  assumes?: string;
  /** It reads no test score, so a sweep's runs serve it too. */
  validationOnly?: boolean;
  /** It holds if every part does. */
  parts(context: ClaimContext): Part[];
}

const PERIODS = Object.keys(REGIMES) as Regime[];
const during = (period: Regime): PaperScenario[] => MARKET_KEYS.map((market) => ({ market, period }));
const AAAI24: PaperScenario = { market: 'CHN', period: 'aaai24' };
const CIKM24: PaperScenario = { market: 'USA', period: 'cikm24' };
const CSI300_COVID: PaperScenario = { market: 'CHN', period: 'covid' };
const SP500_COVID: PaperScenario = { market: 'USA', period: 'covid' };
const SP500_RECENT: PaperScenario = { market: 'USA', period: 'recent' };
const RECENT = [...during('recent'), AAAI24, CIKM24];
const EVERYWHERE = [...during('covid'), ...during('ai-rally'), ...RECENT];
const GAINS = { acc: 0.041, mcc: 0.078, asr: 1, rmdd: 0.07 };
const FOUR_FIGURES = ['acc', 'mcc', 'asr', 'rmdd'] as const;
const [EARLY, LATE] = NEIGHBOUR_DATES;
const NEIGHBOUR_RULE =
  "At both times, both named stocks are among the five nearest, and stay there in over half of the resamples of the window's " +
  'days. It fails if one is not among them, and gets there in under 5% of the resamples.';

function best(context: ClaimContext, scenarios: PaperScenario[], figure: Figure, needed?: number): Part {
  return {
    label: `Best ${FIGURE_LABELS[figure]}`,
    needed,
    checks: scenarios.map((where) => leads(context, where, figure)),
  };
}

const span = (values: number[]) => `${show('acc', Math.min(...values))} to ${show('acc', Math.max(...values))}`;

const each = (...checks: Check[]): Part[] => checks.map((check) => ({ label: check.label, checks: [check] }));

export const CLAIMS: Claim[] = [
  {
    id: 'best-acc',
    title: 'Best ACC among the 18 models',
    paper: 'in 12 of 14 settings; second to MASTER on CSI300/COVID and to FEDformer on NI225/recent',
    rule: 'CRAFT has the best ACC in at least 12 of the 14 settings.',
    parts: (context) => [best(context, EVERYWHERE, 'acc', 12)],
  },
  {
    id: 'best-mcc',
    title: 'Best MCC',
    paper: 'as for ACC, except that MATCC leads on AAAI24 and ALSTM ties on CIKM24',
    rule: 'CRAFT has the best MCC in at least 10 of the 14 settings, which is what those exceptions leave.',
    parts: (context) => [best(context, EVERYWHERE, 'mcc', 10)],
  },
  {
    id: 'acc-range',
    title: 'Range of ACC',
    paper: '0.50 to 0.56, with up-day rates near 0.50 and MCC near 0',
    rule: "In all 14 settings CRAFT's ACC rounds to 0.50 to 0.56, the up-day rate is 0.45 to 0.55, and CRAFT's MCC is within 0.1 of 0.",
    parts: (context) => [
      {
        label: 'ACC',
        inShort: span,
        checks: EVERYWHERE.map((where) => between(context, where, 'craft', 'acc', 0.495, 0.565)),
      },
      {
        label: 'Up days',
        inShort: span,
        checks: EVERYWHERE.map((where) => between(context, where, 'always-up', 'acc', 0.45, 0.55)),
      },
      {
        label: 'MCC',
        inShort: span,
        checks: EVERYWHERE.map((where) => between(context, where, 'craft', 'mcc', -0.1, 0.1)),
      },
    ],
  },
  {
    id: 'largest-gain',
    title: 'Largest gain over the best competitor',
    paper: 'ACC 4.1 points, MCC 0.078, ASR 1.0, RMDD 7.0 points',
    rule: "For each figure, in at least one setting CRAFT clearly leads every competitor by the paper's gain, less the tolerance.",
    parts: (context) =>
      FOUR_FIGURES.map((figure) => ({
        label: `Gain in ${FIGURE_LABELS[figure]}`,
        needed: 1,
        inShort: (leads) => `at most ${show(figure, Math.max(...leads))}`,
        checks: EVERYWHERE.map((where) => leads(context, where, figure, { by: GAINS[figure] - TOLERANCES[figure] })),
      })),
  },
  {
    id: 'csi300-covid',
    title: 'CSI300, COVID',
    paper: 'ACC 0.545 (MASTER 0.552); ASR 1.342 (MASTER 1.551)',
    rule: 'All four figures match.',
    parts: (context) =>
      each(
        matches(context, CSI300_COVID, 'craft', 'acc', 0.545),
        matches(context, CSI300_COVID, 'master', 'acc', 0.552),
        matches(context, CSI300_COVID, 'craft', 'asr', 1.342),
        matches(context, CSI300_COVID, 'master', 'asr', 1.551),
      ),
  },
  {
    id: 'covid-drawdown',
    title: 'COVID drawdown',
    paper: 'lowest in all four markets; on SP500 18.2% (MASTER 35.1%)',
    rule: 'CRAFT has the lowest RMDD of the models that traded in all four markets, and both SP500 figures match.',
    parts: (context) => [
      best(context, during('covid'), 'rmdd'),
      ...each(
        matches(context, SP500_COVID, 'craft', 'rmdd', 0.182),
        matches(context, SP500_COVID, 'master', 'rmdd', 0.351),
      ),
    ],
  },
  {
    id: 'ai-rally',
    title: 'AI rally',
    paper: 'best ACC, MCC, ASR and RMDD in all four markets',
    rule: 'CRAFT is best on all four figures in all four markets.',
    parts: (context) => FOUR_FIGURES.map((figure) => best(context, during('ai-rally'), figure)),
  },
  {
    id: 'cikm24',
    title: 'CIKM24, recent',
    paper: 'ACC 0.531 (ALSTM 0.499); MCC 0.019; return +98% (market +85%)',
    rule: 'All five figures match.',
    parts: (context) =>
      each(
        matches(context, CIKM24, 'craft', 'acc', 0.531),
        matches(context, CIKM24, 'alstm', 'acc', 0.499),
        matches(context, CIKM24, 'craft', 'mcc', 0.019),
        matches(context, CIKM24, 'craft', 'totalReturn', 0.98),
        matches(context, CIKM24, 'market', 'totalReturn', 0.85),
      ),
  },
  {
    id: 'sp500-recent',
    title: 'SP500, recent',
    paper: 'return +33% (market +26%)',
    rule: 'Both figures match.',
    parts: (context) =>
      each(
        matches(context, SP500_RECENT, 'craft', 'totalReturn', 0.33),
        matches(context, SP500_RECENT, 'market', 'totalReturn', 0.26),
      ),
  },
  {
    id: 'recent-returns',
    title: 'Recent, ASR and return',
    paper: 'best in 5 of 6 datasets (not NI225); best ASR in 4 of 6 with costs both ways',
    rule: 'CRAFT has the best ASR in at least 5 of the 6, the best return in 5, and the best ASR in 4 when buys pay too.',
    parts: (context) => [
      best(context, RECENT, 'asr', 5),
      best(context, RECENT, 'totalReturn', 5),
      {
        label: 'Best ASR with costs both ways',
        needed: 4,
        checks: RECENT.map((where) => leads(context, where, 'asr', { trading: { bothSides: true } })),
      },
    ],
  },
  {
    id: 'significance',
    title: 'Significance',
    paper: 'DM and PT each in 10 of 14; JK in 4 of the 6 recent settings',
    rule:
      'That many tests favour CRAFT at 5%, unadjusted as in the paper. The strongest competitor is the best of all 17 ' +
      'on ACC for DM, and on ASR for JK.',
    assumes: 'The 5% level, the lags in DM and averaging the seeds day by day are our choices.',
    parts: (context) => [
      { label: 'DM', needed: 10, checks: significant(context, EVERYWHERE, 'dieboldMariano') },
      { label: 'PT', needed: 10, checks: significant(context, EVERYWHERE, 'pesaranTimmermann') },
      { label: 'JK', needed: 4, checks: significant(context, RECENT, 'jobsonKorkie') },
    ],
  },
  {
    id: 'best-k',
    title: 'Best k',
    paper: '200, 150, 200 for the three regimes',
    rule: "In each regime the paper's k is clearly above every other on validation ACC, averaged over the four markets.",
    assumes: 'The values of k that are tried are our choice.',
    validationOnly: true,
    parts: (context) => each(...PERIODS.map((period) => bestK(context, period))),
  },
  {
    id: 'token-use',
    title: 'Token use',
    paper: 'CSI300 is dominated by a few tokens',
    rule: "The most used 5% of CSI300's tokens stand for over half of its training segments.",
    assumes: "What counts as a few is our choice, and so is the codebook: 200 tokens, on the AI rally's training days.",
    parts: (context) => each(fewTokensDominate(context)),
  },
  {
    id: 'ablations',
    title: 'Ablations',
    paper: 'each lowers ACC; −CC the most, in all four markets',
    rule: "In all four markets CRAFT's ACC is clearly above each ablation's, and −GC's and −SA's are clearly above −CC's.",
    assumes: 'Judging the ablations in the AI rally is our choice.',
    parts: (context) => each(...during('ai-rally').map((where) => ablationsCost(context, where))),
  },
  {
    id: 'tsla-neighbours',
    title: "TSLA's five neighbours",
    paper: '2021: Big Tech such as AAPL and AVGO; late 2024: NVDA, MSFT',
    rule: NEIGHBOUR_RULE,
    parts: (context) =>
      each(
        hasNeighbours(context, 'TSLA', EARLY, ['AAPL', 'AVGO']),
        hasNeighbours(context, 'TSLA', LATE, ['NVDA', 'MSFT']),
      ),
  },
  {
    id: 'bac-neighbours',
    title: "BAC's five neighbours",
    paper: 'JPM and WFC at both times',
    rule: NEIGHBOUR_RULE,
    parts: (context) => each(...NEIGHBOUR_DATES.map((date) => hasNeighbours(context, 'BAC', date, ['JPM', 'WFC']))),
  },
  {
    id: 'cost',
    title: 'Cost',
    paper:
      '200 epochs on four GTX 1080 Ti; per regime, MASTER takes 30 to 40 minutes, MATCC 2 to 3 hours, CRAFT about as ' +
      'long as MATCC or slightly less',
    rule:
      "In the AI rally's four markets MASTER trains quickest, and CRAFT takes 0.5 to 1.25 times as long as MATCC. " +
      'Only the paper recipe at the upstream size, on one device, can decide it.',
    assumes: 'The hardware and the code differ, so only the order of the times is judged.',
    parts: (context) => each(...during('ai-rally').map((where) => costsInOrder(context, where))),
  },
];
