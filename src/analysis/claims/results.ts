// Checks on test results, each in one of the paper's scenarios.
import { duration, fixed, percent } from '../../common/format.ts';
import type { Trading } from '../../evaluation/backtest.ts';
import { meanOverSeeds, onSameDays, type Figure } from '../../evaluation/daily.ts';
import { detectableEdges, type DetectableEdges } from '../../evaluation/power.ts';
import { LEVEL } from '../../evaluation/significance.ts';
import { modelOf, type ModelName } from '../../models/catalogue.ts';
import { all, clearly, estimateOf, LEAST_SEEDS, notRun, showSpread } from './checks.ts';
import { TOLERANCES, whether, within, type Check, type Estimate, type Verdict } from './checks.ts';
import type { ClaimContext } from './context.ts';
import { COMPETITORS, labelOf, type PaperScenario } from './paper.ts';
import { FIGURE_LABELS, show, TEST_LABELS, type TestName } from '../../evaluation/labels.ts';
import { spreadOf, type Row } from '../compare/rows.ts';
import { craftAgainstStrongest, signOf, testPairs } from '../compare/pairs.ts';
import type { Scenario } from '../compare/table.ts';

const ALL_18: ModelName[] = ['craft', ...COMPETITORS];
const ABLATIONS: ModelName[] = ['craft-cc', 'craft-gc', 'craft-sa'];

interface LeadOptions {
  /** By how much CRAFT must lead. */
  by?: number;
  trading?: Partial<Trading>;
}

/** CRAFT has the best figure of the 18 models. */
export function leads(
  context: ClaimContext,
  where: PaperScenario,
  figure: Figure,
  { by = 0, trading }: LeadOptions = {},
): Check {
  const label = `${labelOf(where)}: ${FIGURE_LABELS[figure]}${trading?.bothSides ? ' with costs both ways' : ''}`;
  const table = context.table(where, ALL_18, trading);
  const [craft, rows] = [rowFor(table, 'craft'), table?.rows.filter((row) => row.role === 'competitor') ?? []];
  if (!craft || !rows.length) return notRun(label);
  const ours = estimate(craft, figure);
  if (!ours) return neverTraded(label, craft);

  const rivals = rows
    .flatMap((row) => {
      const theirs = estimate(row, figure);
      return theirs ? { ...theirs, row, label: row.label, gap: signOf(figure) * (ours.mean - theirs.mean) } : [];
    })
    .sort((a, b) => a.gap - b.gap);
  const verdicts = rivals.map(({ gap, error }) => clearly(gap - by, ours.error, error));
  if (rows.length < COMPETITORS.length || !rivals.length) verdicts.push('inconclusive');
  const [best] = rivals;
  const against = best
    ? `${best.label} ${show(figure, best.mean)}, the best of ${rivals.length}`
    : 'no competitor traded';
  return {
    label,
    verdict: all(verdicts),
    ours: `${show(figure, ours.mean)} (${against})`,
    value: best?.gap,
    detectable: best && detectableLead(craft, best.row, figure),
    spread: showSpread(figure, ours),
  };
}

/** A model's figure, or the market's, is the paper's. */
export function matches(
  context: ClaimContext,
  where: PaperScenario,
  who: ModelName | 'market',
  figure: Figure,
  paper: number,
) {
  return between(context, where, who, figure, paper - TOLERANCES[figure], paper + TOLERANCES[figure]);
}

export function between(
  context: ClaimContext,
  where: PaperScenario,
  who: ModelName | 'market',
  figure: Figure,
  low: number,
  high: number,
): Check {
  const label = `${labelOf(where)}: ${who === 'market' ? 'Market' : modelOf(who).label} ${FIGURE_LABELS[figure]}`;
  const row = rowFor(context.table(where, [who === 'market' || who === 'always-up' ? 'craft' : who]), who);
  if (!row) return notRun(label);
  const ours = estimate(row, figure);
  if (!ours) return neverTraded(label, row);
  return {
    label,
    verdict: within(ours, low, high),
    value: ours.mean,
    ours: show(figure, ours.mean),
    spread: showSpread(figure, ours),
  };
}

/** Each ablation has a lower ACC than CRAFT, and −CC the lowest. */
export function ablationsCost(context: ClaimContext, where: PaperScenario): Check {
  const models: ModelName[] = ['craft', ...ABLATIONS];
  const table = context.table(where, models);
  const rows = models.flatMap((model) => rowFor(table, model) ?? []);
  if (rows.length < models.length) return notRun(labelOf(where));
  const estimates = rows.map((row) => estimate(row, 'acc')!);
  const [craft, cc, gc, sa] = estimates;
  const above = (a: Estimate, b: Estimate) => clearly(a.mean - b.mean, a.error, b.error);
  return {
    label: labelOf(where),
    verdict: all([above(craft, cc), above(craft, gc), above(craft, sa), above(gc, cc), above(sa, cc)]),
    ours: rows.map((row, i) => `${row.label} ${show('acc', estimates[i].mean)}`).join(', '),
    spread: showSpread('acc', craft),
    detectable: detectableLead(rows[0], rows[1], 'acc'),
  };
}

/** For each scenario, whether one of the paper's tests favours CRAFT, unadjusted as in the paper. */
export function significant(context: ClaimContext, scenarios: PaperScenario[], name: TestName): Check[] {
  const tables = scenarios.map((where) => context.table(where, ALL_18));
  const present = tables.filter((table) => table !== undefined);
  const isSkill = name === 'pesaranTimmermann';
  const alone = (scenario: Scenario) => {
    const craft = rowFor(scenario, 'craft');
    return craft ? { scenario, a: craft, b: rowFor(scenario, 'always-up')! } : [];
  };
  const by = name === 'jobsonKorkie' ? 'asr' : 'acc';
  const results = testPairs(isSkill ? present.flatMap(alone) : craftAgainstStrongest(present, by));

  return scenarios.map((where, index) => {
    const label = `${labelOf(where)}: ${TEST_LABELS[name]}`;
    const result = results.find(({ scenario }) => scenario === tables[index]);
    if (!result) return notRun(label);
    const { scenario, a, b, tests } = result;
    const test = tests[name];
    if (!test) return { label, verdict: 'inconclusive', ours: 'The test is undefined.', spread: '' };

    const favours = test.p <= LEVEL && (name === 'dieboldMariano' ? test.statistic < 0 : test.statistic > 0);
    const seeded = (row: Row) => row.seeds[0].seed === null || row.seeds.length >= LEAST_SEEDS;
    const whole = isSkill || scenario.rows.filter((row) => row.role === 'competitor').length === COMPETITORS.length;
    const verdict: Verdict = seeded(a) && seeded(b) && whole ? whether(favours) : 'inconclusive';
    const check = isSkill ? tests.bootstrapSkill : name === 'dieboldMariano' ? tests.bootstrapDifference : null;
    return {
      label,
      verdict,
      ours: `statistic ${fixed(test.statistic, 2)}, p = ${fixed(test.p, 3)}${isSkill ? '' : ` against ${b.label}`}`,
      detectable: detectableLead(a, b, isSkill ? 'mcc' : by),
      spread: `Holm p = ${fixed(test.holm, 3)}${check ? `, bootstrap p = ${fixed(check.p, 3)}` : ''}`,
    };
  });
}

/** MASTER is quicker than MATCC and CRAFT, and CRAFT takes from half to five quarters of MATCC's time. */
export function costsInOrder(context: ClaimContext, where: PaperScenario): Check {
  const label = labelOf(where);
  const models: ModelName[] = ['craft', 'matcc', 'master'];
  const runs = models.map((model) => context.runsOf(where, model));
  if (runs.some((seeds) => !seeds.length)) return notRun(label);
  const times = runs.map((seeds) => spreadOf(seeds.map((run) => run.seconds.train ?? run.seconds.total)));
  const [craft, matcc, master] = times.map((time) => time.mean!);
  const devices = new Set(runs.flat().map((run) => run.backend.device));
  const { recipe, size } = runs[1][0].settings;
  const comparable = devices.size === 1 && recipe === 'paper' && size === 'upstream';
  const inOrder = master < Math.min(craft, matcc) && craft >= 0.5 * matcc && craft <= 1.25 * matcc;
  return {
    label,
    verdict: comparable ? whether(inOrder) : 'inconclusive',
    ours: `CRAFT ${duration(craft)}, MATCC ${duration(matcc)}, MASTER ${duration(master)} a seed, on ${[...devices].join(' and ')}`,
    spread:
      times[0].deviation === null ? 'one seed' : `CRAFT's sd is ${percent(times[0].deviation / craft, 0)} of its mean`,
  };
}

/** By one test on its own. Only accuracy, MCC and the Sharpe ratio have a test. */
function detectableLead(a: Row, b: Row, figure: Figure): Partial<DetectableEdges> | undefined {
  if (figure === 'rmdd' || figure === 'totalReturn') return undefined;
  const [ofA, ofB] = onSameDays([a, b].map(({ seeds }) => meanOverSeeds(onSameDays(seeds.map(({ days }) => days)))));
  return { [figure]: detectableEdges(ofA, ofB)[figure] };
}

function rowFor(table: Scenario | undefined, who: ModelName | 'market'): Row | undefined {
  return table?.rows.find((row) => (row.model ?? row.key) === who);
}

function estimate({ seeds }: Row, figure: Figure): Estimate | undefined {
  const counted = figure === 'acc' || figure === 'mcc' ? seeds : seeds.filter((seed) => seed.daysTraded);
  return estimateOf(spreadOf(counted.map((seed) => seed[figure])), seeds[0].seed === null);
}

function neverTraded(label: string, row: Row): Check {
  return { label, verdict: 'inconclusive', ours: `${row.label} never passed the gate`, spread: '' };
}
