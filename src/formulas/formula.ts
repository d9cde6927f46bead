// A formula as a tree that has been checked, and its standard spelling.
import type { Field, OperatorName } from './operators.ts';

export type Formula = {
  /** The standard spelling, with every name written out. Equal formulas have the same, and it parses back to this tree. */
  text: string;
  depth: number;
} & ({ value: number } | { field: Field } | { operator: OperatorName; series: Formula[]; numbers: number[] });

/** The operators that have a sign, with how tightly each binds. */
export const INFIX: Partial<Record<OperatorName, [sign: string, precedence: number]>> = {
  Or: ['|', 1],
  And: ['&', 2],
  Gt: ['>', 3],
  Ge: ['>=', 3],
  Lt: ['<', 3],
  Le: ['<=', 3],
  Eq: ['==', 3],
  Ne: ['!=', 3],
  Add: ['+', 4],
  Sub: ['-', 4],
  Mul: ['*', 5],
  Div: ['/', 5],
};

export const isComparison = (operator: OperatorName) => INFIX[operator]?.[1] === INFIX.Eq![1];

export function constant(value: number): Formula {
  return { value: value || 0, text: String(value), depth: 0 };
}

export function call(operator: OperatorName, series: Formula[], numbers: number[] = []): Formula {
  const depth = 1 + Math.max(...series.map((each) => each.depth));
  return { operator, series, numbers, depth, text: spell(operator, series, numbers) };
}

function spell(operator: OperatorName, series: Formula[], numbers: number[]): string {
  if (!INFIX[operator]) return `${operator}(${[...series.map(({ text }) => text), ...numbers].join(', ')})`;
  const [sign, precedence] = INFIX[operator];
  const operand = (formula: Formula, least: number) =>
    (('operator' in formula && INFIX[formula.operator]?.[1]) || Infinity) < least ? `(${formula.text})` : formula.text;
  const [left, right] = series;
  if (operator === 'Mul' && left.text === '-1' && !('value' in right)) return `-${operand(right, Infinity)}`;
  return `${operand(left, precedence + Number(isComparison(operator)))} ${sign} ${operand(right, precedence + 1)}`;
}

/** Every distinct part of some formulas, each after the parts that it reads. `stopsAt` keeps it out of a part's insides. */
export function partsOf(formulas: Formula[], stopsAt?: (part: Formula) => boolean): Formula[] {
  const parts = new Map<string, Formula>();
  const visit = (part: Formula) => {
    if (parts.has(part.text)) return;
    if ('series' in part && !stopsAt?.(part)) part.series.forEach(visit);
    parts.set(part.text, part);
  };
  formulas.forEach(visit);
  return [...parts.values()];
}

// These two read the text, since settings are asked often, and also while a formula is half typed.

/** The fields that a formula reads beside the close. */
export function barFieldsOf(text: string): Field[] {
  return [...new Set(text.match(/\$(?!close)\w+/g))] as Field[];
}

export function readsNeighbours(text: string): boolean {
  return text.includes('NeighbourMean' satisfies OperatorName);
}
