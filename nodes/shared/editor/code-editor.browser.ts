import { RED, type EditorNode } from './editor-kit.browser';
import { onForm } from './open-form.browser';

export interface CodeEditor {
  getValue(): string;
  setValue(text: string, cursor: number): void;
  on(event: 'change', listener: () => void): void;
  resize(): void;
  destroy(): void;
  /** Monaco has these two. */
  updateOptions?(options: object): void;
  getModel?(): object;
  /** Ace has this one. */
  getSession?(): { setAnnotations?(annotations: object[]): void } | null;
}

/** How to colour a language. `rules` and `keywords` are in the form of Monaco's Monarch. */
export interface Language {
  id: string;
  rules: [shape: RegExp, action: string | object, next?: string][];
  keywords?: string[];
  ignoreCase?: boolean;
  lineComment?: string;
}

export interface TextError {
  reason: string;
  line?: number;
  column?: number;
  isWarning?: boolean;
}

interface Monaco {
  MarkerSeverity: { Error: number; Warning: number };
  editor: {
    setModelMarkers(model: object, owner: string, markers: object[]): void;
    setModelLanguage(model: object, id: string): void;
  };
  languages: {
    getLanguages(): { id: string }[];
    register(language: { id: string }): void;
    setMonarchTokensProvider(id: string, definition: object): void;
    setLanguageConfiguration(id: string, configuration: object): void;
  };
}

const BRACKETS = ['()', '[]', '{}'].map((pair) => [...pair]);
/** The state that a language enters, as `@comment`, at the start of a block comment. */
const BLOCK_COMMENT = [
  [/[^*]+/, 'comment'],
  [/\*\//, 'comment', '@pop'],
  [/\*/, 'comment'],
];

/** Nothing if the user has chosen Ace, or the plain text area, as Node-RED's editor. */
function monacoOf(editor: CodeEditor): { monaco: Monaco; model: object } | undefined {
  const { monaco } = window as { monaco?: Monaco };
  const model = editor.getModel?.();
  return monaco && model && { monaco, model };
}

/** Lasts until the form closes. If a hidden input stands just before its box, it edits that setting. */
export function codeEditor(id: string, language: Language | string | ((text: string) => string)): CodeEditor {
  const input = $(`#${id}`).prev('input');
  const isFirst = $(`#${id}`).closest('form').find('.node-text-editor').attr('id') === id;
  const value = String(input.val() ?? '');
  const editor = RED.editor.createEditor({ id, mode: 'ace/mode/text', value }) as unknown as CodeEditor;
  // Monaco's inline suggestions throw when the form closes after typing.
  editor.updateOptions?.({ minimap: { enabled: false }, inlineSuggest: { enabled: false } });
  highlight(editor, typeof language === 'function' ? language(value) : language);
  editor.on('change', () => {
    input.val(editor.getValue());
    if (typeof language === 'function') highlight(editor, language(editor.getValue()));
  });
  onForm('resize', (height) => (isFirst ? fillForm(id, editor, height) : editor.resize()));
  onForm('close', () => editor.destroy());
  return editor;
}

/** Colours the text as one of our languages, or as one of Monaco's own. */
function highlight(editor: CodeEditor, language: Language | string): void {
  const { monaco, model } = monacoOf(editor) ?? {};
  if (!monaco || !model) return;
  if (typeof language === 'string') return monaco.editor.setModelLanguage(model, language);
  const { id, rules, lineComment, ...words } = language;
  const { languages } = monaco;
  if (!languages.getLanguages().some((known) => known.id === id)) {
    languages.register({ id });
    languages.setMonarchTokensProvider(id, { ...words, tokenizer: { root: rules, comment: BLOCK_COMMENT } });
    languages.setLanguageConfiguration(id, {
      comments: { lineComment },
      brackets: BRACKETS,
      autoClosingPairs: [],
    });
  }
  monaco.editor.setModelLanguage(model, id);
}

/** Underlines the word at each fault's place, or its line if it has no column. With no fault, takes the marks away. */
export function markErrors(editor: CodeEditor, ...given: (TextError | undefined)[]): void {
  const faults = given.flatMap((fault) => (fault?.line ? { ...fault, line: fault.line } : []));
  const { monaco, model } = monacoOf(editor) ?? {};
  if (!monaco || !model) {
    const annotations = faults.map(({ reason, line, isWarning }) => ({
      row: line - 1,
      text: reason,
      type: isWarning ? 'warning' : 'error',
    }));
    // Ace moves its marks along with an edit, after it has told of that edit.
    return queueMicrotask(() => editor.getSession?.()?.setAnnotations?.(annotations));
  }
  const lines = editor.getValue().split('\n');
  const markers = faults.map(({ reason: message, line, column, isWarning }) => {
    const text = lines[line - 1] ?? '';
    const startColumn = column ?? text.search(/\S|$/) + 1;
    const marked = column ? /^(\w+|[^\w\s]+)/.exec(text.slice(column - 1))?.[0] : text.trim();
    const endColumn = startColumn + (marked?.length ?? 0);
    const severity = monaco.MarkerSeverity[isWarning ? 'Warning' : 'Error'];
    return { startLineNumber: line, startColumn, endLineNumber: line, endColumn, message, severity };
  });
  monaco.editor.setModelMarkers(model, 'shakedown', markers);
}

/** A fault with its place, for a node whose catalogue has `check.place`. */
export function describeError(node: EditorNode, fault: TextError): string {
  return fault.line ? `${node._('check.place', fault)} ${fault.reason}` : fault.reason;
}

/** The first code editor of a form gets the height that the other rows leave. */
function fillForm(id: string, editor: CodeEditor, height: number): void {
  const box = $(`#${id}`);
  if (box.closest('[data-tab]').is(':hidden')) return;
  const rows = box.closest('form').children('div:visible').toArray();
  const used = rows.reduce((sum, row) => sum + ($(row).outerHeight(true) ?? 0), 0) - (box.height() ?? 0);
  box.height(Math.max(160, height - used - 20));
  editor.resize();
}
