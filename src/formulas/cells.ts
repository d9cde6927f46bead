// A list of named formulas, each of which may use those above it.
import type { Formula } from './formula.ts';
import { OPERATORS } from './operators.ts';
import { FormulaError, parseFormula } from './parse.ts';

export interface Cell {
  name: string;
  text: string;
}

export interface ParsedCell {
  /** The names that it may use. */
  names: string[];
  formula?: Formula;
  error?: FormulaError;
  /** Why later cells cannot use its name. */
  nameProblem?: string;
}

/** The parser reads these as JavaScript would. */
const RESERVED = ['true', 'false', 'null', 'this'];

export function parseCells(cells: Cell[]): ParsedCell[] {
  const usable = new Map<string, Formula>();
  return cells.map(({ name, text }, index) => {
    const parsed: ParsedCell = { names: [...usable.keys()] };
    if (!/^[\p{L}_][\p{L}\d_]*$/u.test(name)) parsed.nameProblem = 'A name is a letter, then letters, digits or _.';
    else if (Object.hasOwn(OPERATORS, name) || RESERVED.includes(name)) parsed.nameProblem = `${name} is reserved.`;
    else if (cells.findIndex((cell) => cell.name === name) < index) parsed.nameProblem = 'A cell above has this name.';
    try {
      parsed.formula = parseFormula(text, usable);
      if (!parsed.nameProblem) usable.set(name, parsed.formula);
    } catch (error) {
      if (!(error instanceof FormulaError)) throw error;
      parsed.error = error;
    }
    return parsed;
  });
}
