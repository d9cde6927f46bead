import { percent } from '../../../common/format.ts';
import type { Figure } from '../../../evaluation/daily.ts';
import type { FalseAlarms } from '../../../evaluation/false-alarms.ts';
import { LEVEL } from '../../../evaluation/significance.ts';
import type { RowDetail, RowSummary, ScenarioSummary } from '../../../analysis/compare/summary.ts';
import { modelOf } from '../../../models/catalogue.ts';
import { axis, band, bars, COLOURS, dots, faded, guide, line, seriesStyle, type Chart } from '../../charts/chart.ts';
import { inRoles } from './line-ups.ts';
import { hasTraded } from '../../../reporting/comparison-tables.ts';
import { headingOf } from '../../../reporting/scores.ts';

const ROLE_COLOURS: Record<RowSummary['role'], string> = {
  method: COLOURS.blue,
  ablation: COLOURS.sky,
  competitor: COLOURS.orange,
  baseline: COLOURS.purple,
  upload: COLOURS.green,
  reference: COLOURS.grey,
};

const short = (name: string) => (name.length > 26 ? `${name.slice(0, 25)}…` : name);

/** An axis with one named line for each place from 0, the first at the top. */
function lineAxis(names: string[]) {
  return { tickvals: names.map((_, place) => place), ticktext: names, range: [names.length - 0.5, -0.5] };
}

export function spreadChart({ rows: all, trivial }: ScenarioSummary<RowDetail>, figure: Figure): Chart {
  const isCall = figure === 'acc' || figure === 'mcc';
  const rows = all.filter((row) => row.figures[figure].mean !== null && (isCall || hasTraded(row)));
  const reference = isCall
    ? { acc: trivial.acc, mcc: 0 }[figure]
    : rows.find(({ key }) => key === 'market')?.figures[figure].mean;
  const seeds = rows.flatMap((row, place) => row.seeds.map((seed) => ({ row, place, seed })));
  const inPercent = figure === 'rmdd' || figure === 'totalReturn';
  const colourOf = (row: RowSummary) => ROLE_COLOURS[row.role];
  // One trace for each colour, broken between rows, draws far faster than one for each row.
  const intervals = [...new Set(rows.map(colourOf))].map((colour) => {
    const own = rows.filter((row) => colourOf(row) === colour && row.intervals[figure]);
    const ends = own.flatMap((row) => [...row.intervals[figure]!, null]);
    const places = own.flatMap((row) => [rows.indexOf(row), rows.indexOf(row), null]);
    return line('', ends, places, faded(colour, 0.3), { line: { width: 9 }, hoverinfo: 'x' });
  });
  return {
    height: Math.max(330, 90 + 24 * rows.length),
    data: [
      ...intervals,
      dots(
        'Mean',
        rows.map((row) => row.figures[figure].mean),
        rows.map((_, place) => place),
        COLOURS.grey,
        {
          marker: { symbol: 'line-ns-open', size: 17, color: rows.map(colourOf), line: { width: 2.5 } },
          hoverinfo: 'x',
        },
      ),
      dots(
        'Seed',
        seeds.map(({ seed }) => seed[figure]),
        seeds.map(({ place }) => place),
        COLOURS.grey,
        {
          marker: { size: 6, color: seeds.map(({ row }) => colourOf(row)) },
          text: seeds.map(({ row, seed }) => (seed.seed === null ? row.name : `${row.name}, seed ${seed.seed}`)),
          hoverinfo: 'x+text',
        },
      ),
    ],
    layout: {
      xaxis: axis(headingOf(figure), {
        showgrid: true,
        hoverformat: inPercent ? '.1%' : '.3f',
        ...(inPercent && { tickformat: '.0%' }),
      }),
      yaxis: { ...lineAxis(rows.map(({ name }) => short(name))), showgrid: false },
      shapes: reference == null ? [] : [guide('x', reference)],
      showlegend: false,
    },
    table: {
      header: ['model', `mean ${headingOf(figure)}`, 'sd over seeds', '95% from', '95% to'],
      rows: rows.map(({ name, figures, intervals }) => [
        name,
        figures[figure].mean,
        figures[figure].deviation,
        ...(intervals[figure] ?? [null, null]),
      ]),
    },
  };
}

/** CRAFT keeps blue and the market grey, whatever else is drawn. */
export function equityChart(all: RowDetail[], width: number): Chart {
  const rows = all.filter(hasTraded);
  const craft = rows.find(({ model }) => model === 'craft');
  const others = rows.filter((row) => row !== craft && row.role !== 'reference');
  const data = rows.map((row) => {
    const { dates, values } = row.equity;
    const draw = (colour: string, style: object) => line(short(row.name), dates, values, colour, { line: style });
    if (row === craft) return draw(COLOURS.blue, { width: 3 });
    if (row.role === 'reference') return draw(COLOURS.grey, row.key === 'market' ? { width: 3 } : { dash: 'dot' });
    const place = others.indexOf(row);
    const { colour, dash } = seriesStyle(1 + place + Math.floor(place / 6));
    return draw(colour, { dash, width: 1.4 });
  });
  return {
    height: 290 + 20 * Math.ceil(rows.length / Math.max(1, Math.floor((width - 60) / 135))),
    data,
    layout: { xaxis: { type: 'date' }, yaxis: axis('Value of 1', { hoverformat: '.3f' }), shapes: [guide('y', 1)] },
  };
}

const EARLIER = ', earlier method';
const variantOf = ({ variant, method }: RowSummary) => variant + (method === 'earlier' ? EARLIER : '');

/** One line for each scenario and variant that has an ablation. */
export function ablationChart(scenarios: ScenarioSummary[], width: number): Chart {
  const groups = scenarios.flatMap(({ label, rows }) => {
    const variants = [...new Set(rows.filter(({ role }) => role === 'ablation').map(variantOf))];
    return variants.map((variant) => ({
      label: variants.length > 1 || variant.endsWith(EARLIER) ? `${label}, ${variant}` : label,
      rows: rows.filter((row) => variantOf(row) === variant),
    }));
  });
  const series = inRoles('method', 'ablation').map((model, index) => ({
    name: modelOf(model).label,
    points: groups.flatMap(({ label, rows }, place) =>
      rows
        .filter((row) => row.model === model)
        .map(({ figures }) => ({ label, y: place + 0.18 * (index - 1.5), ...figures.acc })),
    ),
  }));
  return {
    height: 110 + 80 * groups.length,
    data: series.map(({ name, points }, index) =>
      dots(
        name,
        points.map(({ mean }) => mean),
        points.map(({ y }) => y),
        seriesStyle(index).colour,
        {
          marker: { size: 9, symbol: ['circle', 'square', 'diamond', 'triangle-up'][index] },
          error_x: { type: 'data', array: points.map(({ deviation }) => deviation ?? 0), thickness: 1.4, width: 0 },
          hoverinfo: 'x+name',
        },
      ),
    ),
    layout: {
      xaxis: axis('Test ACC', { showgrid: true, hoverformat: '.4f' }),
      yaxis: { ...lineAxis(groups.map(({ label }) => (width < 600 ? short(label) : label))), showgrid: false },
      shapes: groups.slice(1).map((_, place) => guide('y', place + 0.5)),
    },
    table: {
      header: ['scenario', 'model', 'mean ACC', 'sd over seeds'],
      rows: series.flatMap(({ name, points }) =>
        points.map(({ label, mean, deviation }) => [label, name, mean, deviation]),
      ),
    },
  };
}

export function falseAlarmChart({ rates, error }: FalseAlarms): Chart {
  const tests: [string, number][] = [
    ['PT, pooled', rates.pooled],
    ['Bootstrap skill', rates.bootstrapSkill],
    ['Diebold–Mariano', rates.dieboldMariano],
    ['Bootstrap gap', rates.bootstrapDifference],
  ];
  const values = tests.map(([, rate]) => rate);
  const colours = [COLOURS.orange, COLOURS.blue, COLOURS.orange, COLOURS.blue];
  return {
    height: 210,
    data: [
      bars(
        'False alarms',
        values,
        tests.map((_, place) => place),
        colours,
        { orientation: 'h', hoverinfo: 'x' },
      ),
    ],
    layout: {
      xaxis: axis('Trials with p ≤ 0.05', {
        tickformat: '.0%',
        hoverformat: '.1%',
        range: [0, Math.max(0.1, 1.05 * Math.max(...values))],
      }),
      yaxis: { ...lineAxis(tests.map(([name, rate]) => `${name}: ${percent(rate)} `)), showgrid: false },
      shapes: [band(LEVEL - 2 * error, LEVEL + 2 * error, COLOURS.grey, 0.25), guide('x', LEVEL)],
      bargap: 0.45,
    },
    table: { header: ['test', 'false-alarm rate'], rows: tests },
  };
}
