import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding-browser.js';
import { toHex } from '@exodus/bytes/hex.js';
import { InputError } from '../../common/errors.ts';
import { quote } from '../../common/words.ts';
import type { Bytes } from './bytes.ts';
import type { FileContext } from './context.ts';

/** What people bring by mistake, known by its first bytes in hexadecimal. */
const NOT_TEXT: [RegExp, string][] = [
  [/^d0cf11e0/, 'this is an .xls workbook, or has a password. Save it as .xlsx, or the sheet as "CSV UTF-8".'],
  [
    /^800[2-5]/,
    "this is a Python pickle, which only Python can open. MASTER's and MATCC's pickles hold normalised features " +
      "and no closes, so load the Qlib folder that they were made from. Save any other with pandas' to_csv.",
  ],
  [/^(4152524f5731|89484446)/, "this is a Feather or HDF5 file. Save it with pandas' to_parquet."],
  [/^(377abcaf|526172211a|fd377a58|425a683.3141|28b52ffd)/, 'this kind of archive is not read. Unpack it first.'],
  [/^255044462d/, 'this is a PDF. Download the prices as CSV.'],
];

const NOT_CSV: [RegExp, string][] = [
  [
    /^\s*<(!doctype|!--|\?xml|(html|head|body|table|div|h1)[\s>])/i,
    'this is a web page (HTML or XML), most likely an error or login page. Download the CSV again.',
  ],
  [/^\s*(\[\s*)?\{\s*"/, 'this is JSON, perhaps an error reply saved in place of the prices. Ask for CSV.'],
  [/\0/, 'this is binary data, or UTF-16 without a byte-order mark. Save the table as "CSV UTF-8".'],
];

const ENCODINGS = {
  'windows-1252': 'Western European',
  gb18030: 'Simplified Chinese',
  big5: 'Traditional Chinese',
  shift_jis: 'Japanese',
  'euc-kr': 'Korean',
  'windows-1250': 'Central European',
  'windows-1251': 'Cyrillic',
};

/** Why a file that begins with these bytes is no table, if it is a kind known here. */
export function foreignFormat(head: Bytes): string | undefined {
  return NOT_TEXT.find(([signature]) => signature.test(toHex(head)))?.[1];
}

/** A file's text, in pieces, with every line ending as \n. */
export async function* readText(file: FileContext): AsyncGenerator<string> {
  const { encoding = 'utf-8' } = file.options;
  if (!normalizeEncoding(encoding)) throw new InputError(`${quote(encoding)} is no encoding. Try gb18030 or latin1.`);
  const { head, chunks } = file.source;
  const label = getBOMEncoding(head) ?? encoding;
  const opening = new TextDecoder(label).decode(head);
  const problem = foreignFormat(head) ?? NOT_CSV.find(([signature]) => signature.test(opening))?.[1];
  if (problem) file.refuse(problem);

  const decoder = new TextDecoder(label, { fatal: true });
  const decode = (chunk?: Bytes) => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      if (getBOMEncoding(head)) file.refuse(`the text is damaged: it is not valid ${label}. Export it again.`);
      const choices = Object.entries(ENCODINGS).map(([encoding, name]) => ({ label: name, options: { encoding } }));
      const text = `the text is not valid ${label}. Save it as "CSV UTF-8", or name the encoding that it has, such as windows-1252 or gb18030.`;
      return file.ask('encoding', text, choices);
    }
  };

  // A piece that ends in \r may be followed by one that starts with \n.
  let held = '';
  for await (const chunk of chunks) {
    const text = held + decode(chunk);
    held = text.endsWith('\r') ? '\r' : '';
    yield text.includes('\r') ? text.slice(0, text.length - held.length).replace(/\r\n?/g, '\n') : text;
  }
  yield (held && '\n') + decode();
}
