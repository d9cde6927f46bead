// Text to a checked formula. jsep reads the syntax, and only what is listed here is taken from its tree: nothing is run.
import jsep from 'jsep';
import { InputError } from '../common/errors.ts';
import { printable, quote } from '../common/words.ts';
import { call, constant, INFIX, isComparison, type Formula } from './formula.ts';
import { FIELDS, OPERATORS, signatureOf, type Field, type OperatorName, type Parameter } from './operators.ts';

export const MOST_CHARACTERS = 4000;
export const MOST_DEPTH = 64;

/** The characters `from` up to `to`. */
export interface Place {
  from: number;
  to: number;
}

export class FormulaError extends InputError {
  constructor(
    readonly reason: string,
    readonly place: Place,
    text: string,
  ) {
    super(`At character ${place.from + 1} of the formula ${quote(text)}: ${reason}`, 'bad-setting');
  }
}

type Syntax = jsep.CoreExpression & Partial<Place>;

/** jsep's parser is a class that may be extended, though its typings leave it out. */
interface Jsep {
  expr: string;
  index: number;
  parse(): Syntax;
  gobbleSpaces(): void;
  gobbleExpression(): Syntax | false;
  gobbleBinaryExpression(): Syntax | false;
  gobbleToken(): Syntax | false;
  throwError(message: string): never;
}

/** Notes where each token lies, and stops before deep nesting can overflow the stack. */
class Parser extends (jsep as unknown as { Jsep: new (text: string) => Jsep }).Jsep {
  private depth = 0;

  /** Without the hook for `a ? b : c`, which is not in the language. */
  override gobbleExpression() {
    return this.gobbleBinaryExpression();
  }

  override gobbleToken() {
    this.gobbleSpaces();
    const from = this.index;
    if (++this.depth > 2 * MOST_DEPTH + 2) this.throwError(`It is nested more than ${MOST_DEPTH} deep`);
    const token = super.gobbleToken();
    this.depth--;
    return token && Object.assign(token, { from, to: this.expr.slice(0, this.index).trimEnd().length });
  }

  override throwError(message: string): never {
    const from = Math.min(this.index, this.expr.trimEnd().length - 1);
    const reason = message.length > 80 ? 'This cannot be read' : message;
    throw new FormulaError(`${printable(reason)}.`, { from, to: from + 1 }, this.expr);
  }
}

const SIGNS = new Map<string, OperatorName>([
  ...Object.entries(INFIX).map(([name, [sign]]) => [sign, name as OperatorName] as const),
  ['**', 'Power'],
]);

/** Only tokens have a place of their own. The rest reach from their first token to their last. */
function placeOf(syntax: Syntax): Place {
  let [first, last] = [syntax, syntax];
  while (first.from === undefined) first = first.left as Syntax;
  while (last.to === undefined) last = last.right as Syntax;
  return { from: first.from, to: last.to };
}

/** `names` holds the earlier formulas that this one may use. Throws a `FormulaError`. */
export function parseFormula(text: string, names: ReadonlyMap<string, Formula> = new Map()): Formula {
  const refuse = (reason: string, { from, to }: Place) => new FormulaError(reason, { from, to }, text);
  const inBrackets = (syntax: Syntax) => syntax.from !== undefined && text[syntax.from] === '(';

  function read(syntax: Syntax, depth: number): Formula {
    const formula = depth > 2 * MOST_DEPTH ? undefined : readPart(syntax, (part) => read(part as Syntax, depth + 1));
    if (!formula || formula.depth > MOST_DEPTH) {
      throw refuse(`It is nested more than ${MOST_DEPTH} deep.`, { from: 0, to: text.length });
    }
    if (formula.text.length <= MOST_CHARACTERS) return formula;
    throw refuse(`Written out in full, it has more than ${MOST_CHARACTERS} characters.`, placeOf(syntax));
  }

  function readPart(syntax: Syntax, inner: (part: jsep.Expression) => Formula): Formula {
    const place = placeOf(syntax);
    if (syntax.type === 'Literal' && Number.isFinite(syntax.value)) return constant(syntax.value as number);
    if (syntax.type === 'Identifier') return readName(syntax.name, place);
    if (syntax.type === 'UnaryExpression') return signed(syntax.operator, inner(syntax.argument));
    if (syntax.type === 'CallExpression' && syntax.callee.type === 'Identifier') return readCall(syntax, inner);
    if (syntax.type !== 'BinaryExpression') {
      throw refuse('A formula holds only numbers, fields such as $close, and operators such as Mean.', place);
    }

    const [left, right] = [syntax.left as Syntax, syntax.right as Syntax];
    const between = { from: placeOf(left).to, to: placeOf(right).from };
    const operator = SIGNS.get(syntax.operator);
    if (!operator) throw refuse(`There is no ${syntax.operator}. Use ${[...SIGNS.keys()].join(' ')}`, between);
    // As in Python, and unlike jsep, -x ** 2 is -(x ** 2).
    if (operator === 'Power' && left.type === 'UnaryExpression' && !inBrackets(left)) {
      return signed(left.operator, inner({ ...syntax, left: left.argument }));
    }
    const compares = (part: Syntax) => !inBrackets(part) && isComparison(SIGNS.get(part.operator as string)!);
    if (isComparison(operator) && (compares(left) || compares(right))) {
      throw refuse('Comparisons cannot be chained. Write (a < b) & (b < c).', between);
    }
    return call(operator, [inner(left), inner(right)]);
  }

  function readName(name: string, place: Place): Formula {
    if (Object.hasOwn(FIELDS, name)) return { field: name as Field, text: name, depth: 0 };
    if (names.has(name)) return names.get(name)!;
    if (Object.hasOwn(OPERATORS, name)) throw refuse(`Write ${signatureOf(name as OperatorName)}.`, place);
    const fields = Object.keys(FIELDS);
    const advice = suggestion(name, [...fields, ...names.keys()]) ?? `The fields are ${fields.join(', ')}.`;
    throw refuse(`There is no field or earlier formula named ${quote(name)}. ${advice}`, place);
  }

  function readCall(syntax: jsep.CallExpression & Syntax, inner: (part: jsep.Expression) => Formula): Formula {
    const name = syntax.callee.name as OperatorName;
    if (!Object.hasOwn(OPERATORS, name)) {
      const from = text.indexOf(name, syntax.from);
      const advice = suggestion(name, Object.keys(OPERATORS)) ?? '';
      throw refuse(`There is no operator named ${quote(name)}. ${advice}`.trim(), { from, to: from + name.length });
    }
    const { series, numbers } = OPERATORS[name];
    const given = syntax.arguments as Syntax[];
    if (given.length !== series.length + numbers.length) throw refuse(`Write ${signatureOf(name)}.`, placeOf(syntax));
    const readNumber = (parameter: Parameter, index: number) => {
      const argument = inner(given[series.length + index]);
      if ('value' in argument && parameter.allows(argument.value)) return argument.value;
      const rule = `In ${signatureOf(name)}, ${parameter.name} must be ${parameter.rule}.`;
      const reason = !('value' in argument)
        ? `${rule} It cannot be computed.`
        : parameter.name === 'n' && argument.value < 0
          ? `A negative number of days would read the future, which is not known at the day's close.`
          : rule;
      throw refuse(reason, placeOf(given[series.length + index]));
    };
    return call(name, given.slice(0, series.length).map(inner), numbers.map(readNumber));
  }

  if (text.length > MOST_CHARACTERS) {
    throw refuse(`It has more than ${MOST_CHARACTERS} characters.`, { from: MOST_CHARACTERS, to: text.length });
  }
  const syntax = new Parser(text).parse();
  if (syntax.type !== 'Compound') return read(syntax, 0);
  if (syntax.body.length) throw refuse('An operator is missing before this.', placeOf(syntax.body[1] as Syntax));
  throw refuse('It is empty. Try Mean($close, 5) / $close - 1.', { from: 0, to: text.length });
}

function signed(sign: string, formula: Formula): Formula {
  if (sign === '+') return formula;
  if (sign !== '-') return call('Not', [formula]);
  return 'value' in formula ? constant(-formula.value) : call('Mul', [constant(-1), formula]);
}

function suggestion(name: string, known: string[]): string | undefined {
  const plain = (text: string) => text.toLowerCase().replace(/[$_]/g, '');
  const meant = known.find((each) => plain(each) === plain(name));
  return meant && `Did you mean ${meant}?`;
}
