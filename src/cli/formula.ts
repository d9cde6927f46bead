import type { Command } from 'commander';
import { once } from 'node:events';
import { csvPieces } from '../common/csv.ts';
import { barFieldsOf } from '../formulas/formula.ts';
import { parseFormula } from '../formulas/parse.ts';
import { loadMarket, withReadOptions, type ReadFlags } from './files.ts';

export function addFormulaCommand(program: Command): void {
  const command = program
    .command('formula')
    .description("write a formula's date,symbol,value table, dated by the day at whose close the value is known")
    .argument('<files...>', 'price files, folders or archives')
    .requiredOption('--formula <expr>', "in Qlib's language, within single quotes: 'Mean($close, 5) / $close - 1'");

  withReadOptions(command).action(async (paths: string[], flags: ReadFlags & { formula: string }) => {
    const { text } = parseFormula(flags.formula);
    const market = await loadMarket(paths, { ...flags, bars: barFieldsOf(text).length > 0 });
    const { formulaTable } = await import('../analysis/formula-table.ts');
    const { rows, notes } = await formulaTable(market, text);
    for (const note of notes) console.error(`note: ${note}`);
    for (const piece of csvPieces(['date', 'symbol', 'value'], rows)) {
      if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
    }
  });
}
