import { toCsv, type Cell } from '../common/csv.ts';
import { escapeLatex, escapeMarkdown, escapeMarkup } from '../common/markup.ts';

/** A number is shown through its column's format, and exported to CSV in full. */
export interface TableData {
  columns: { name: string; format?: (value: number | null) => string }[];
  rows: Cell[][];
}

export function textRows({ columns, rows }: TableData): string[][] {
  return rows.map((row) =>
    row.map((cell, column) =>
      typeof cell === 'string' ? cell : (columns[column].format?.(cell) ?? String(cell ?? '')),
    ),
  );
}

/** The heading and the rows, as text. */
export const tableToText = (table: TableData) => [namesOf(table), ...textRows(table)];

const namesOf = ({ columns }: TableData) => columns.map(({ name }) => name);

export function tableToCsv(table: TableData): string {
  return toCsv(namesOf(table), table.rows);
}

/** Needs the booktabs package. */
export function tableToLatex(table: TableData, caption: string): string {
  const line = (cells: string[]) => `${cells.map(escapeLatex).join(' & ')} \\\\`;
  return [
    '\\begin{table}',
    '\\centering',
    `\\caption{${escapeLatex(caption)}}`,
    `\\begin{tabular}{${table.columns.map(({ format }) => (format ? 'r' : 'l')).join('')}}`,
    '\\toprule',
    line(namesOf(table)),
    '\\midrule',
    ...textRows(table).map(line),
    '\\bottomrule',
    '\\end{tabular}',
    '\\end{table}\n',
  ].join('\n');
}

export function tableToHtml(table: TableData): string {
  const line = (tag: string, cells: string[]) =>
    `<tr>${cells.map((cell) => `<${tag}>${escapeMarkup(cell)}</${tag}>`).join('')}</tr>`;
  return `<table>${line('th', namesOf(table))}${textRows(table)
    .map((row) => line('td', row))
    .join('')}</table>`;
}

export function tableToMarkdown(table: TableData): string {
  const line = (cells: string[]) => `| ${cells.join(' | ')} |`;
  const rule = table.columns.map(({ format }) => (format ? '--:' : '---'));
  const [names, ...rows] = tableToText(table).map((cells) => line(cells.map(escapeMarkdown)));
  return [names, line(rule), ...rows].join('\n');
}
