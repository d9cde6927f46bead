// Escapes users' text, so that it is never read as markup or as a command.
import { escapeControls } from './words.ts';

/** For the content of an HTML element, or a Plotly label. Not for an attribute. */
export function escapeMarkup(text: string): string {
  return text.replace(/[&<>]/g, (character) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[character]!);
}

const LATEX: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '[': '{[}',
  '*': '{*}',
  '−': '$-$',
  '±': '$\\pm$',
  '×': '$\\times$',
  '≥': '$\\geq$',
  '≤': '$\\leq$',
  λ: '$\\lambda$',
  τ: '$\\tau$',
};

export function escapeLatex(text: string): string {
  return [...escapeControls(text.replace(/[\n\r\t]/g, ' '))]
    .map((character) => LATEX[character] ?? character.replace(/[#$%&_{}]/, '\\$&'))
    .join('');
}

/** For one line, or a table's cell. Brackets alone make no link, so they stay as they are. */
export function escapeMarkdown(text: string): string {
  return text.replace(/[\\`*_|<>&~$]|(?<=\])[([]/g, '\\$&').replace(/\p{Cc}+/gu, ' ');
}
