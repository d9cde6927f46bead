import { quote } from '../../common/words.ts';
import type { DecimalMark } from './options.ts';
import type { FileContext } from './context.ts';
import { textOf, type Row } from './rows.ts';

const MISSING = /^(|[-–—.?]+|n\.?\/?a\.?|n\/d|nan|nat|null|none|nil|<na>|\\n|[+-]?inf(inity)?|#[^#]+)$/i;
const CURRENCY = /^(?:[A-Z]{0,3}\p{Sc}|[A-Z]{3}|kr\.?|Rs\.?)|(?:\p{Sc}|[A-Z]{3}|[元円원]|zł|kr\.?)$/gu;
/** Groups of two digits are Indian: 1,23,456.5. */
const SPELLINGS: Record<DecimalMark, RegExp> = {
  point: /^(?=\.?\d)(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?(e[+-]?\d+)?$/i,
  comma: /^(?=,?\d)(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?(e[+-]?\d+)?$/i,
};
const MAGNITUDES: Record<string, number> = { K: 1e3, M: 1e6, B: 1e9, T: 1e12, 万: 1e4, 亿: 1e8 };
const [POINT, COMMA, ZERO] = [...'.,0'].map((character) => character.charCodeAt(0));
const MARKS = ['point', 'comma'] as const;

/** Whether a cell is one of the usual ways to write "no value". */
export function isMissing(cell = ''): boolean {
  return MISSING.test(textOf(cell));
}

export function isNumber(cell = ''): boolean {
  return splitNumber(cell).marks.length > 0;
}

/** A number's sign, its digits without currency or spacing, and the decimal marks with which they make sense. */
function splitNumber(cell: string): { sign: number; digits: string; marks: DecimalMark[] } {
  const text = textOf(cell)
    .replace(/[０-９．，]/g, (wide) => wide.normalize('NFKC'))
    .replace(/[\s'’]/g, '');
  const unsigned = text.replace(/^\((.*)\)$|^[-−+]/, '$1').replace(CURRENCY, '');
  const digits = unsigned.replace(/^[-−]|-$/, '');
  const sign = /^[-−(]/.test(text) || digits !== unsigned ? -1 : 1;
  return { sign, digits, marks: MARKS.filter((mark) => SPELLINGS[mark].test(digits)) };
}

function valueOf(digits: string, mark?: DecimalMark): number {
  const value = +(mark === 'comma' ? digits.replaceAll('.', '').replace(',', '.') : digits.replaceAll(',', ''));
  return Number.isFinite(value) ? value : NaN;
}

/** The decimal mark that the first telling cell shows: 41,20 and 1.234,5 tell, while 1,234 does not. */
export function findDecimalMark(rows: Row[], columns: number[]): DecimalMark | undefined {
  const marksOf = (cell?: string) => (cell ? splitNumber(cell.replace(/[%KMB]$/, '')).marks : []);
  for (const row of rows) {
    const telling = columns.find((column) => marksOf(row[column]).length === 1);
    if (telling !== undefined) return marksOf(row[telling])[0];
  }
}

/** Reads the numbers of one file, which must all use one decimal mark. */
export class NumberReader {
  constructor(
    private readonly file: FileContext,
    private readonly delimiter: string,
    private mark: DecimalMark | undefined,
  ) {}

  /** NaN for anything but a finite number. */
  read(cell: string | undefined, line: number): number {
    return cell ? (this.readPlain(cell.trim()) ?? this.readSpelled(cell, line)) : NaN;
  }

  /** For the columns beside the close: takes 1.2M too, and gives NaN where `read` would refuse or ask. */
  readLoosely(cell: string | undefined): number {
    if (!cell) return NaN;
    const plain = this.readPlain(cell.trim());
    if (plain !== undefined) return plain;
    const magnitude: number | undefined = MAGNITUDES[cell.trim().slice(-1).toUpperCase()];
    const { sign, digits, marks } = splitNumber(magnitude ? cell.trim().slice(0, -1) : cell);
    const mark =
      this.mark ?? (marks.length === 1 || this.delimiter === ',' || !/[.,]/.test(digits) ? marks[0] : undefined);
    const value = mark && marks.includes(mark) ? sign * valueOf(digits, mark) : NaN;
    return magnitude ? Math.round(value * magnitude) : value;
  }

  /**
   * The usual case, digits with at most one decimal mark, without the patterns. The digits and the power of ten are
   * both exact in a double, so their quotient is rounded just as `Number` would round it.
   */
  private readPlain(cell: string): number | undefined {
    const mark = this.mark === 'point' ? POINT : this.mark && COMMA;
    let digits = 0;
    let scale = 0;
    for (let at = 0; at < cell.length; at++) {
      const code = cell.charCodeAt(at);
      if (code === mark && !scale) scale = 1;
      else if (code < ZERO || code > ZERO + 9) return;
      else {
        digits = 10 * digits + (code - ZERO);
        scale *= 10;
      }
    }
    if (!(digits || cell[0] === '0') || cell.length > 22) return;
    return digits <= Number.MAX_SAFE_INTEGER ? digits / (scale || 1) : +cell.replace(',', '.');
  }

  private readSpelled(cell: string, line: number): number {
    const { sign, digits, marks } = splitNumber(cell);
    if (!marks.length) return NaN;
    if (!/[.,]/.test(digits)) return sign * valueOf(digits);
    this.mark ??= marks.length === 1 ? marks[0] : this.settle(digits, line);
    if (!marks.includes(this.mark)) {
      const problem = `${quote(cell)} has a decimal ${marks[0]}, but other numbers have a decimal ${this.mark}.`;
      this.file.refuse(`${problem} Write them all one way.`, line);
    }
    return sign * valueOf(digits, this.mark);
  }

  private settle(digits: string, line: number): DecimalMark {
    // Locales that group digits with points do not separate cells with commas.
    if (this.delimiter === ',' && digits.includes('.')) return 'point';
    const [whole, fraction] = [digits.replace(/[.,]/, ''), digits.replace(',', '.')];
    const [point, comma] = digits.includes('.') ? [fraction, whole] : [whole, fraction];
    const text = `the numbers are ambiguous: ${quote(digits)} on line ${line} is ${point} with a decimal point, or ${comma} with a decimal comma.`;
    return this.file.ask('decimal', text, [
      { label: `Decimal point: ${point}`, options: { decimal: 'point' } },
      { label: `Decimal comma: ${comma}`, options: { decimal: 'comma' } },
    ]);
  }
}
