// CodeMirror, set up for formulas. It is a chunk of its own, loaded when the section comes near.
import { autocompletion, closeBrackets, closeBracketsKeymap, type CompletionContext } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { setDiagnostics } from '@codemirror/lint';
import { Decoration, EditorView, keymap, MatchDecorator, placeholder, ViewPlugin } from '@codemirror/view';
import type { ViewUpdate } from '@codemirror/view';
import { FIELDS, OPERATORS, signatureOf, type OperatorName } from '../../../formulas/operators.ts';
import type { FormulaError } from '../../../formulas/parse.ts';

const BUILT_IN = [
  ...Object.entries(FIELDS).map(([label, info]) => ({ label, info, boost: 1 })),
  ...Object.entries(OPERATORS).map(([label, { about }]) => ({
    label,
    detail: signatureOf(label as OperatorName).slice(label.length),
    info: about,
    apply: `${label}(`,
  })),
];

const words = new MatchDecorator({
  regexp: /\$\w+|\b[A-Z]\w*(?=\()/g,
  decoration: ([word]) => Decoration.mark({ class: word.startsWith('$') ? 'formula-field' : 'formula-operator' }),
});

const highlighting = ViewPlugin.define(
  (view) => ({
    marks: words.createDeco(view),
    update(update: ViewUpdate) {
      this.marks = words.updateDeco(update, this.marks);
    },
  }),
  { decorations: ({ marks }) => marks },
);

const theme = EditorView.theme({
  '&': { border: '1px solid var(--edge)', borderRadius: '6px', background: 'var(--field)' },
  '&.cm-focused': { outline: '2px solid var(--accent)', outlineOffset: '2px' },
  '.cm-scroller': { font: 'inherit' },
  '.cm-content': { padding: '0.35rem 0.3rem', caretColor: 'var(--ink) !important' },
  '.cm-placeholder': { color: 'var(--soft)' },
  '.formula-field': { color: 'var(--good)' },
  '.formula-operator': { color: 'var(--accent)' },
  '.cm-tooltip': { border: '1px solid var(--edge) !important', background: 'var(--field) !important' },
  '.cm-completionInfo, .cm-diagnostic': { fontFamily: 'var(--sans)' },
});

interface Options {
  label: string;
  /** The cells above, as they are now. */
  names(): string[];
  onChange(text: string): void;
}

export function createEditor(parent: HTMLElement, { label, names, onChange }: Options) {
  function complete(context: CompletionContext) {
    const word = context.matchBefore(/[$\p{L}_][\p{L}\d_]*/u);
    if (!word && !context.explicit) return null;
    const cells = names().map((name) => ({ label: name, detail: 'cell above', boost: 2 }));
    return { from: word?.from ?? context.pos, options: [...cells, ...BUILT_IN] };
  }
  let isShowing = false;
  const view = new EditorView({
    parent,
    extensions: [
      [history(), closeBrackets(), autocompletion({ override: [complete], icons: false })],
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
      [highlighting, theme, EditorView.lineWrapping, placeholder('Type a field such as $close, or an operator')],
      EditorView.contentAttributes.of({ 'aria-label': label }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && !isShowing && onChange(`${state.doc}`)),
    ],
  });
  return {
    /** Brings it in line with its cell, which a link may have changed. */
    show(text: string, error?: FormulaError) {
      isShowing = true;
      if (text !== `${view.state.doc}`)
        view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
      const within = (place: number) => Math.min(place, view.state.doc.length);
      const marks = error
        ? [{ from: within(error.place.from), to: within(error.place.to), message: error.reason }]
        : [];
      view.dispatch(
        setDiagnostics(
          view.state,
          marks.map((mark) => ({ ...mark, severity: 'error' })),
        ),
      );
      isShowing = false;
    },
    focus: () => view.focus(),
    destroy: () => view.destroy(),
  };
}
