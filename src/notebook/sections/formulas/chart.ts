import type { StockPreview } from '../../../analysis/formula-preview.ts';
import { axis, band, COLOURS, line, type Chart } from '../../charts/chart.ts';

/** The close above and the formula below, on one axis of time. */
export function stockChart({ dates, closes, values, validationFrom }: StockPreview): Chart {
  return {
    height: 320,
    data: [
      line('Close', dates, closes, COLOURS.grey, { yaxis: 'y2', line: { width: 1.3 } }),
      line('Formula', dates, values, COLOURS.blue, { line: { width: 1.1 } }),
    ],
    layout: {
      showlegend: false,
      xaxis: { type: 'date' },
      yaxis: axis('Formula', { domain: [0, 0.56] }),
      yaxis2: axis('Close', { domain: [0.62, 1] }),
      shapes: [band(validationFrom, dates.at(-1)!, COLOURS.orange, 0.15)],
    },
    table: { header: ['date', 'close', 'value'], rows: dates.map((date, day) => [date, closes[day], values[day]]) },
  };
}
